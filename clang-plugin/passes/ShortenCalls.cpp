// Sends a large, optimised file's slow loads and stores through relays. Those that follow each
// other, with no other access between them and no need of each other's results, share one call.
#include "passes/Passes.h"
#include "passes/Relays.h"
#include "passes/Runtime.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace yonder;

// Each takes a slot on the stack, of which a GPU thread has little.
static constexpr unsigned MostCalls = 8;
static constexpr unsigned MostOperands = 8;

// The same bits, in types that are passed in a register.
static bool isRetyping(const Value *V) {
  const auto IsPlain = [](const Type *Ty) {
    return Ty->isIntegerTy() || Ty->isFloatTy() || Ty->isDoubleTy();
  };
  const auto *Cast = dyn_cast<BitCastInst>(V);
  return Cast && IsPlain(Cast->getSrcTy()) && IsPlain(Cast->getDestTy());
}

// What the program stores, if casts alone have made a word of it. Otherwise its bits.
static Value *storedValue(IRBuilderBase &B, const SlowCall &Store) {
  Type *Bits = B.getIntNTy(8 * Store.Bytes);
  auto *Wide = dyn_cast<ZExtInst>(Store.Word);
  Value *Exact =
      Wide && Wide->getSrcTy() == Bits ? Wide->getOperand(0) : B.CreateTrunc(Store.Word, Bits);
  return isRetyping(Exact) ? cast<BitCastInst>(Exact)->getOperand(0) : Exact;
}

// The last of the casts that turn a loaded word into what the program wants, or else the call.
static Instruction *loadedValue(const SlowCall &Load, const Type *Bits) {
  Instruction *Last = Load.Call;
  if (Last->hasOneUse() && isa<TruncInst>(Last->user_back()) &&
      Last->user_back()->getType() == Bits)
    Last = Last->user_back();
  const bool IsRetyped =
      Last->getType() == Bits && Last->hasOneUse() && isRetyping(Last->user_back());
  return IsRetyped ? Last->user_back() : Last;
}

namespace {

// Nothing is erased until the end, so that a walk through the function stays valid.
class Shortener {
public:
  Shortener(Function &F, Relays &Through) : F(F), Through(Through) {}

  void shortenInBatches();
  void eraseReplaced() &&;

private:
  void replaceLoad(IRBuilderBase &B, const SlowCall &Load, function_ref<Value *(Type *)> Get);
  void emitAlone(IRBuilderBase &B, const SlowCall &Call);
  void emitTogether(IRBuilderBase &B);
  [[nodiscard]] bool awaitsBatch(const Instruction &I) const;
  [[nodiscard]] bool fitsBatch(const SlowCall &Call) const;
  [[nodiscard]] Value *earlierCopyOf(Value *Base) const;
  void closeBatch(Instruction &Before);

  Function &F;
  Relays &Through;
  AllocaInst *Slots = nullptr;
  SmallVector<Instruction *> Replaced; // each ahead of its users

  SmallVector<SlowCall, MostCalls> Batch;
  SmallSetVector<Value *, MostOperands> Operands; // its bases and PEs
  SmallSetVector<Instruction *, 16> Waiting;      // its calls, and what is computed from them
  SmallSetVector<Value *, MostOperands> Held;     // what the block has put in the operands' slots
};

} // namespace

void Shortener::replaceLoad(IRBuilderBase &B, const SlowCall &Load,
                            function_ref<Value *(Type *)> Get) {
  Type *Bits = B.getIntNTy(8 * Load.Bytes);
  Instruction *Last = loadedValue(Load, Bits);
  Last->replaceAllUsesWith(Last == Load.Call ? B.CreateZExt(Get(Bits), Last->getType())
                                             : Get(Last->getType()));
  for (Instruction *I = Load.Call; I != Last; I = I->user_back())
    Replaced.push_back(I);
  Replaced.push_back(Last);
}

void Shortener::emitAlone(IRBuilderBase &B, const SlowCall &Call) {
  if (Call.Word) {
    Through.emitStore(B, Call, storedValue(B, Call));
    Replaced.push_back(Call.Call);
  } else {
    replaceLoad(B, Call, [&](Type *Ty) { return Through.emitLoad(B, Call, Ty); });
  }
}

void Shortener::emitTogether(IRBuilderBase &B) {
  if (!Slots)
    Slots = IRBuilder<>(&F.getEntryBlock().front())
                .CreateAlloca(ArrayType::get(B.getInt64Ty(), MostCalls + MostOperands), nullptr,
                              "yonder.slots");
  const auto Slot = [&](size_t Index) {
    return B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Slots, Index * sizeof(uint64_t));
  };
  const auto SlotOf = [&](Value *V) {
    return unsigned(MostCalls + (find(Held, V) - Held.begin()));
  };
  if (Held.size() + count_if(Operands, [&](Value *V) { return !Held.contains(V); }) > MostOperands)
    Held.clear();
  for (Value *Operand : Operands)
    if (Held.insert(Operand))
      B.CreateStore(Operand, Slot(SlotOf(Operand)));
  for (const auto [Index, Call] : enumerate(Batch)) {
    if (Call.Word) {
      B.CreateStore(storedValue(B, Call), Slot(Index));
      Replaced.push_back(Call.Call);
    }
  }
  Through.emitBatch(B, Batch, Slots, SlotOf);
  for (size_t Index = 0; Index < Batch.size(); ++Index)
    if (!Batch[Index].Word)
      replaceLoad(B, Batch[Index], [&](Type *Ty) { return B.CreateLoad(Ty, Slot(Index)); });
}

bool Shortener::awaitsBatch(const Instruction &I) const {
  return any_of(I.operands(), [&](Value *V) { return Waiting.contains(dyn_cast<Instruction>(V)); });
}

bool Shortener::fitsBatch(const SlowCall &Call) const {
  return Batch.size() < MostCalls && !awaitsBatch(*Call.Call) &&
         Operands.size() + !Operands.contains(Call.Base) + !Operands.contains(Call.PE) <=
             MostOperands;
}

// Each line computes its own address, and equal ones should share a slot.
Value *Shortener::earlierCopyOf(Value *Base) const {
  if (const auto *Step = dyn_cast<GetElementPtrInst>(Base))
    for (Value *Earlier : concat<Value *const>(Held, Operands))
      if (isa<Instruction>(Earlier) && Step->isIdenticalTo(cast<Instruction>(Earlier)))
        return Earlier;
  return Base;
}

// The calls move down to here, and so must the arithmetic on their results.
void Shortener::closeBatch(Instruction &Before) {
  if (Batch.empty())
    return;
  IRBuilder<> B(&Before);
  B.SetCurrentDebugLocation(Batch.front().Call->getDebugLoc());
  if (Batch.size() == 1)
    emitAlone(B, Batch.front());
  else
    emitTogether(B);
  for (Instruction *I : Waiting)
    I->moveBefore(Before.getIterator());
  Batch.clear();
  Operands.clear();
  Waiting.clear();
}

void Shortener::shortenInBatches() {
  for (BasicBlock &Block : F) {
    Held.clear();
    for (Instruction &I : Block) {
      std::optional<SlowCall> Call = SlowCall::of(I);
      if (Call && !fitsBatch(*Call)) {
        closeBatch(I);
        Call = SlowCall::of(I); // its operands may have been replaced
      }
      if (Call) {
        Call->Base = earlierCopyOf(Call->Base);
        Batch.push_back(*Call);
        Operands.insert_range(std::array{Call->Base, Call->PE});
        Waiting.insert(&I);
      } else if (Batch.empty()) {
        continue;
      } else if (I.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&I)) {
        closeBatch(I);
      } else if (awaitsBatch(I)) {
        Waiting.insert(&I);
      }
    }
  }
}

void Shortener::eraseReplaced() && {
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction *I : reverse(Replaced)) {
    if (isa<CallInst>(I))
      for (Value *Operand : I->operands())
        if (isa<CastInst, GetElementPtrInst>(Operand))
          Unused.emplace_back(Operand);
    I->eraseFromParent();
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

void yonder::shortenCalls(Module &M, Relays &Through) {
  SetVector<Function *> Callers;
  for (const StringRef Name : {"__yonder_load", "__yonder_store"})
    for (CallBase *Call : callsOf(M, Name))
      Callers.insert(Call->getFunction());
  for (Function *F : Callers) {
    Shortener Calls(*F, Through);
    Calls.shortenInBatches();
    std::move(Calls).eraseReplaced();
  }
}
