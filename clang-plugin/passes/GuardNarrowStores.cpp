// LLVM stores the low part of a register by giving a narrow `st` the whole of it. If a
// floating-point instruction wrote that register, ptxas 13.0 converts the number to an integer
// instead of taking its bits. A `mov` in between prevents that, and ptxas then removes it.
#include "passes/Passes.h"
#include "passes/Runtime.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace yonder;

// The back end writes a misaligned value in pieces.
static bool splits(const Use &U, unsigned Bits) {
  if (const auto *Store = dyn_cast<StoreInst>(U.getUser()))
    return 8 * Store->getAlign().value() < Bits;
  const auto *Insert = dyn_cast<InsertValueInst>(U.getUser());
  if (!Insert)
    return false;
  return any_of(seq(Insert->getNumIndices()), [&](unsigned Depth) {
    const auto *Outer = dyn_cast<StructType>(ExtractValueInst::getIndexedType(
        Insert->getType(), Insert->getIndices().take_front(Depth)));
    return Outer && Outer->isPacked();
  });
}

// Whether the code generator may find the same bits in the result.
static bool passesBitsOn(const Instruction &I) {
  if (isa<IntrinsicInst>(I))
    return I.getType()->isIntOrIntVectorTy() && !I.mayReadOrWriteMemory();
  return I.isBitwiseLogicOp() || I.isShift() ||
         isa<BitCastInst, TruncInst, ZExtInst, SExtInst, IntToPtrInst, PtrToIntInst, PHINode,
             SelectInst, FreezeInst, InsertElementInst, ExtractElementInst, ShuffleVectorInst>(I);
}

// Arguments and results are stored too, in the parameter space.
static bool mayStore(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return !Call->isInlineAsm();
  return isa<StoreInst, ReturnInst, InsertValueInst, AtomicRMWInst>(I);
}

static bool isNarrowed(Instruction &First, unsigned Bits) {
  SmallSetVector<Instruction *, 8> Holders;
  Holders.insert(&First);
  for (size_t I = 0; I < Holders.size(); ++I) {
    const Type *Ty = Holders[I]->getType();
    const bool IsNarrow = !Ty->isPtrOrPtrVectorTy() && Ty->getScalarSizeInBits() < Bits;
    for (const Use &U : Holders[I]->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (splits(U, Bits) || (IsNarrow && mayStore(*User)))
        return true;
      if (passesBitsOn(*User))
        Holders.insert(User);
    }
  }
  return false;
}

// CUDA's headers compute 16-bit floats in assembly, whose results are integers to LLVM.
static bool isFloatFromAssembly(const Value *V) {
  static const Regex FloatType("\\.[bt]?f(16|32|64)");
  if (const auto *Part = dyn_cast<ExtractValueInst>(V))
    V = Part->getAggregateOperand();
  const auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->isInlineAsm() &&
         FloatType.match(cast<InlineAsm>(Call->getCalledOperand())->getAsmString());
}

static bool needsGuard(const Use &U) {
  const Type *Ty = U->getType();
  const unsigned Bits = Ty->getScalarSizeInBits();
  if (Ty->isIntegerTy() && is_contained({16U, 32U, 64U}, Bits) && isFloatFromAssembly(U)) {
    auto *User = cast<Instruction>(U.getUser());
    return splits(U, Bits) || (passesBitsOn(*User) && isNarrowed(*User, Bits));
  }
  if (!Ty->isFPOrFPVectorTy() || Bits > 64 || !isa<Instruction>(U) || isa<LoadInst>(U))
    return false;
  auto *Cast = dyn_cast<BitCastInst>(U.getUser());
  return Cast ? isNarrowed(*Cast, Bits) : splits(U, Bits);
}

static Value *moved(IRBuilderBase &B, Value *Number) {
  Type *Ty = Number->getType();
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    for (const unsigned I : seq(Vector->getNumElements()))
      Number = B.CreateInsertElement(Number, moved(B, B.CreateExtractElement(Number, I)), I);
    return Number;
  }
  const unsigned Bits = Ty->getScalarSizeInBits();
  Type *Word = B.getIntNTy(Bits);
  const StringRef Registers = std::array{"=h,h", "=r,r", "=l,l"}[Bits / 32];
  CallInst *Move = B.CreateCall(InlineAsm::get(FunctionType::get(Word, {Word}, false),
                                               ("mov.b" + Twine(Bits) + " $0, $1;").str(),
                                               Registers, /*hasSideEffects=*/false),
                                B.CreateBitCast(Number, Word));
  Move->setDoesNotAccessMemory();
  Move->setDoesNotThrow();
  return B.CreateBitCast(Move, Ty);
}

bool yonder::guardNarrowStores(Module &M) {
  if (!isDevice(M))
    return false;
  SmallVector<Use *> Uses;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      for (Use &U : I.operands())
        if (needsGuard(U))
          Uses.push_back(&U);
  for (Use *U : Uses) {
    if (auto *Phi = dyn_cast<PHINode>(U->getUser())) {
      BasicBlock *From = Phi->getIncomingBlock(*U);
      IRBuilder<> B(From->getTerminator());
      Phi->setIncomingValueForBlock(From, moved(B, U->get()));
    } else {
      IRBuilder<> B(cast<Instruction>(U->getUser()));
      U->set(moved(B, U->get()));
    }
  }
  return !Uses.empty();
}
