#include "passes/Atomics.h"

#include "passes/Runtime.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace yonder;

static constexpr StringLiteral RelaxedTag = "yonder.relaxed";

namespace {

struct Operation {
  yonder_atomic_op Op;
  bool Signed = false;
};

} // namespace

static std::optional<Operation> operationOf(AtomicRMWInst::BinOp Op) {
  switch (Op) {
  case AtomicRMWInst::Xchg:
    return {{YONDER_ATOMIC_SWAP}};
  case AtomicRMWInst::Add:
  case AtomicRMWInst::FAdd:
    return {{YONDER_ATOMIC_ADD}};
  case AtomicRMWInst::Sub:
  case AtomicRMWInst::FSub:
    return {{YONDER_ATOMIC_SUB}};
  case AtomicRMWInst::And:
    return {{YONDER_ATOMIC_AND}};
  case AtomicRMWInst::Nand:
    return {{YONDER_ATOMIC_NAND}};
  case AtomicRMWInst::Or:
    return {{YONDER_ATOMIC_OR}};
  case AtomicRMWInst::Xor:
    return {{YONDER_ATOMIC_XOR}};
  case AtomicRMWInst::Min:
  case AtomicRMWInst::UMin:
  case AtomicRMWInst::FMin:
    return {{YONDER_ATOMIC_MIN, Op == AtomicRMWInst::Min}};
  case AtomicRMWInst::Max:
  case AtomicRMWInst::UMax:
  case AtomicRMWInst::FMax:
    return {{YONDER_ATOMIC_MAX, Op == AtomicRMWInst::Max}};
  case AtomicRMWInst::UIncWrap:
    return {{YONDER_ATOMIC_INC_WRAP}};
  case AtomicRMWInst::UDecWrap:
    return {{YONDER_ATOMIC_DEC_WRAP}};
  default:
    return std::nullopt;
  }
}

static uint32_t orderBits(AtomicOrdering Order) {
  return (isAcquireOrStronger(Order) ? YONDER_ATOMIC_ACQUIRE : 0) |
         (isReleaseOrStronger(Order) ? YONDER_ATOMIC_RELEASE : 0) |
         (Order == AtomicOrdering::SequentiallyConsistent ? YONDER_ATOMIC_SEQ_CST : 0);
}

static std::optional<Atomic> describe(const Instruction &I, std::optional<Operation> What,
                                      AtomicOrdering Order, Type *Ty,
                                      const Value *Operand = nullptr,
                                      const Value *Expected = nullptr) {
  const uint64_t Bytes = I.getDataLayout().getTypeStoreSize(Ty).getKnownMinValue();
  if (!What || Bytes > sizeof(uint64_t))
    return std::nullopt;
  uint32_t Family = What->Signed ? YONDER_FAMILY_SIGNED : YONDER_FAMILY_UNSIGNED;
  if (What->Op >= YONDER_ATOMIC_ADD && Ty->isVectorTy())
    return std::nullopt;
  if (What->Op >= YONDER_ATOMIC_ADD && Ty->isFloatingPointTy())
    Family = Ty->isBFloatTy() ? YONDER_FAMILY_BFLOAT : YONDER_FAMILY_FLOAT;
  const uint32_t Code = What->Op | (Family | uint32_t(Bytes)) << YONDER_ATOMIC_TYPE_SHIFT |
                        (I.hasMetadata(RelaxedTag) ? 0 : orderBits(Order)) |
                        (I.use_empty() ? YONDER_ATOMIC_NO_RESULT : 0);
  return Atomic{Code, Ty, const_cast<Value *>(Operand), const_cast<Value *>(Expected)};
}

std::optional<Atomic> yonder::describeAtomic(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return describe(I, {{YONDER_ATOMIC_LOAD}}, Load->getOrdering(), Load->getType());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return describe(I, {{YONDER_ATOMIC_STORE}}, Store->getOrdering(),
                    Store->getValueOperand()->getType(), Store->getValueOperand());
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return describe(I, operationOf(Update->getOperation()), Update->getOrdering(),
                    Update->getType(), Update->getValOperand());
  const auto &Swap = cast<AtomicCmpXchgInst>(I);
  return describe(I, {{YONDER_ATOMIC_COMPARE_SWAP}}, Swap.getMergedOrdering(),
                  Swap.getNewValOperand()->getType(), Swap.getNewValOperand(),
                  Swap.getCompareOperand());
}

// The scoped forms, such as atomicAdd_system, are llvm.nvvm.atomic.<op>.gen.<i|f>.<scope>.
static void replaceScopedAtomic(IntrinsicInst &Call, bool Unsigned) {
  StringRef Name = Call.getCalledFunction()->getName();
  if (!Name.consume_front("llvm.nvvm.atomic."))
    return;
  Name = Name.split('.').first;
  IRBuilder<> B(&Call);
  Value *Address = Call.getArgOperand(0);
  Value *Operand = Call.getArgOperand(1);
  constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  const AtomicRMWInst::BinOp Op =
      StringSwitch<AtomicRMWInst::BinOp>(Name)
          .Case("add",
                Call.getType()->isFloatingPointTy() ? AtomicRMWInst::FAdd : AtomicRMWInst::Add)
          .Case("exch", AtomicRMWInst::Xchg)
          .Case("min", Unsigned ? AtomicRMWInst::UMin : AtomicRMWInst::Min)
          .Case("max", Unsigned ? AtomicRMWInst::UMax : AtomicRMWInst::Max)
          .Case("inc", AtomicRMWInst::UIncWrap)
          .Case("dec", AtomicRMWInst::UDecWrap)
          .Case("and", AtomicRMWInst::And)
          .Case("or", AtomicRMWInst::Or)
          .Case("xor", AtomicRMWInst::Xor)
          .Default(AtomicRMWInst::BAD_BINOP);
  if (Name == "cas")
    Call.replaceAllUsesWith(B.CreateExtractValue(
        B.CreateAtomicCmpXchg(Address, Operand, Call.getArgOperand(2), {}, Relaxed, Relaxed), 0));
  else if (Op != AtomicRMWInst::BAD_BINOP)
    Call.replaceAllUsesWith(B.CreateAtomicRMW(Op, Address, Operand, {}, Relaxed));
  else
    return;
  Call.eraseFromParent();
}

// CUDA's headers add 16-bit floats in inline PTX. A pair is atomic only element by element.
static void replaceHalfAtomic(CallInst &Call) {
  static const Regex Instruction("^[{ ]*atom\\.add\\.noftz\\.(b?)f16(x2)? %0, *\\[%1\\], *%2;");
  const std::string Text =
      join(split(cast<InlineAsm>(Call.getCalledOperand())->getAsmString(), '$'), "%");
  SmallVector<StringRef, 3> Parts;
  if (!Instruction.match(Text, &Parts) || Call.arg_size() != 2 ||
      !Call.getArgOperand(0)->getType()->isPointerTy())
    return;
  IRBuilder<> B(&Call);
  Type *Element = Parts[1].empty() ? B.getHalfTy() : B.getBFloatTy();
  const unsigned Count = Parts[2].empty() ? 1 : 2;
  Value *Values = B.CreateBitCast(Call.getArgOperand(1), FixedVectorType::get(Element, Count));
  for (unsigned I = 0; I < Count; ++I)
    Values = B.CreateInsertElement(
        Values,
        B.CreateAtomicRMW(AtomicRMWInst::FAdd,
                          B.CreateConstGEP1_32(Element, Call.getArgOperand(0), I),
                          B.CreateExtractElement(Values, I), {}, AtomicOrdering::Monotonic),
        I);
  Call.replaceAllUsesWith(B.CreateBitCast(Values, Call.getType()));
  Call.eraseFromParent();
}

// The functions of Clang's __clang_cuda_device_functions.h, such as __ullAtomicAdd_system.
std::optional<CudaAtomic> yonder::asCudaAtomic(const Function &F) {
  static const Regex Names(
      "^_ZL[0-9]+__(u|us|ull|i|ill|ll|f|d)Atomic([A-Z][A-Za-z]+)(_block|_system)?P");
  SmallVector<StringRef, 4> Parts;
  if (!isDevice(*F.getParent()) || !Names.match(F.getName(), &Parts))
    return std::nullopt;
  return CudaAtomic{Parts[2], Parts[3], Parts[1].starts_with("u")};
}

void yonder::noteCudaAtomics(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
      replaceHalfAtomic(*Call);
  const std::optional<CudaAtomic> What = asCudaAtomic(F);
  if (!What)
    return;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (I.isAtomic())
      I.setMetadata(RelaxedTag, MDNode::get(F.getContext(), {}));
    else if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      replaceScopedAtomic(*Call, What->IsUnsigned);
  }
}
