// Follows remote pointers through local variables and calls, by promoting the first and inlining
// the second, until each meets its accesses in one function. Whatever use is left is an escape.
#include "passes/Atomics.h"
#include "passes/Holders.h"
#include "passes/Marker.h"
#include "passes/Passes.h"
#include "passes/Runtime.h"
#include "passes/Warnings.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace yonder;

// Calls can nest so that inlining them all would never end in practice. Beyond this, they escape.
static constexpr unsigned MaxFunctionInstructions = 1000000;

static SmallVector<Use *> escapingUses(ArrayRef<CallInst *> Markers) {
  SmallVector<Use *> Uses;
  for (Instruction *Pointer : remotePointers(Markers)) {
    for (Use &U : Pointer->uses()) {
      if (cast<Instruction>(U.getUser())->hasMetadata(LLVMContext::MD_nosanitize))
        continue; // a sanitizer's own check
      // An integer that is only subtracted or compared can never be followed.
      const bool BecomesAddress =
          isa<PtrToIntInst>(U.getUser()) && any_of(U.getUser()->users(), [](const User *Next) {
            return !isa<ICmpInst>(Next) &&
                   !(isa<SubOperator>(Next) &&
                     all_of(Next->operand_values(), IsaPred<PtrToIntOperator>));
          });
      if (BecomesAddress || (classifyUse(U) == UseKind::Escapes && !isEscape(U.getUser())))
        Uses.push_back(&U);
    }
  }
  return Uses;
}

// With -fno-builtin or _FORTIFY_SOURCE these are calls to the C library.
static bool replaceByMemIntrinsic(CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !isa<CallInst>(Call) || Call.arg_size() < 3)
    return false;
  IRBuilder<> B(&Call);
  Value *Dst = Call.getArgOperand(0);
  if (is_contained({"memset", "__memset_chk"}, Callee->getName()))
    B.CreateMemSet(Dst, B.CreateTrunc(Call.getArgOperand(1), B.getInt8Ty()), Call.getArgOperand(2),
                   {});
  else if (is_contained({"memcpy", "__memcpy_chk", "memmove", "__memmove_chk"}, Callee->getName()))
    B.CreateMemMove(Dst, {}, Call.getArgOperand(1), {}, Call.getArgOperand(2));
  else
    return false;
  Call.replaceAllUsesWith(Dst);
  Call.eraseFromParent();
  return true;
}

namespace {

class Resolver {
public:
  Resolver(Module &M, FunctionAnalysisManager &FAM)
      : M(M), FAM(FAM), Work(functionsWithMarkers(M)) {}

  // Returns the functions that may have escapes left.
  SetVector<Function *> run() {
    SetVector<Function *> Left;
    while (!Work.empty()) {
      Function &F = *Work.pop_back_val();
      SmallVector<Use *> Uses = escapingUses(markersIn(F));
      while (!Uses.empty() && step(F, Uses)) {
      }
      if (!Uses.empty())
        Left.insert(&F);
      if (any_of(Uses, [](const Use *U) { return isReturned(*U); }))
        inlineIntoCallers(F);
    }
    // A function that lives on only inside its callers has no escape to warn of.
    while (!Inlined.empty()) {
      Function *F = Inlined.pop_back_val();
      F->removeDeadConstantUsers();
      if (F->use_empty() && F->isDiscardableIfUnused() && !markersIn(*F).empty()) {
        FAM.clear(*F, F->getName());
        Left.remove(F);
        F->eraseFromParent();
      }
    }
    return Left;
  }

private:
  // Most files inline nothing, and are spared the call graph.
  bool isRecursive(const Function &F) {
    if (!Recursive) {
      Recursive.emplace();
      const CallGraph Graph(M);
      for (auto Component = scc_begin(&Graph); !Component.isAtEnd(); ++Component)
        if (Component.hasCycle())
          for (const CallGraphNode *Node : *Component)
            Recursive->insert(Node->getFunction());
    }
    return Recursive->contains(&F);
  }

  bool tryInline(CallBase &Call) {
    Function *Callee = Call.getCalledFunction();
    if (!Callee || Callee->isDeclaration() || Callee->isInterposable() || Callee->isVarArg() ||
        isRecursive(*Callee) || !isInlineViable(*Callee).isSuccess())
      return false;
    if (!FAM.getResult<TargetIRAnalysis>(*Call.getFunction())
             .areInlineCompatible(Call.getFunction(), Callee))
      return false;
    unsigned &Size = Growth[Call.getFunction()];
    if (Size > MaxFunctionInstructions)
      return false;
    Size += Callee->getInstructionCount();
    const std::optional<CudaAtomic> Atomic = asCudaAtomic(*Callee);
    ValueToValueMapTy Unused;
    Function *Body = Atomic && !Atomic->Scope.empty() ? CloneFunction(Callee, Unused) : Callee;
    noteCudaAtomics(*Body);
    Call.setCalledOperand(Body);
    // Promises such as `dereferenceable` would let an access be moved ahead of its guard.
    Call.setAttributes(Call.getAttributes().removeAttributesAtIndex(Call.getContext(),
                                                                    AttributeList::ReturnIndex));
    InlineFunctionInfo Info;
    Inlined.insert(Callee);
    const bool IsInlined = InlineFunction(Call, Info, /*MergeAttributes=*/true).isSuccess();
    if (Body != Callee) {
      Body->replaceAllUsesWith(Callee);
      Body->eraseFromParent();
    }
    return IsInlined;
  }

  void inlineIntoCallers(Function &F) {
    for (User *U : to_vector(F.users())) {
      auto *Call = dyn_cast<CallBase>(U);
      Function *Caller = Call ? Call->getFunction() : nullptr;
      if (Caller && Call->getCalledFunction() == &F && tryInline(*Call))
        Work.insert(Caller);
    }
  }

  // Brings `Uses` up to date, and returns whether there may be more to do.
  bool step(Function &F, SmallVector<Use *> &Uses) {
    SmallSetVector<CallBase *, 8> Calls;
    SmallVector<WeakVH> Spills;
    for (Use *U : Uses) {
      const Value *Pointer = U->get();
      copyByValArgument(*U);
      if (U->get() != Pointer)
        continue;
      if (auto *Call = dyn_cast<CallBase>(U->getUser()))
        Calls.insert(Call);
      else if (auto *Store = dyn_cast<StoreInst>(U->getUser());
               Store && isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand())))
        Spills.emplace_back(Store);
    }
    bool Changed = false;
    // From the end, since inlining may move the rest of the block.
    for (CallBase *Call : reverse(Calls))
      Changed |= replaceByMemIntrinsic(*Call) || tryInline(*Call);
    if (!Spills.empty()) {
      FAM.invalidate(F, PreservedAnalyses::none());
      Changed |= !SROAPass(SROAOptions::PreserveCFG).run(F, FAM).areAllPreserved() &&
                 any_of(Spills, [](const WeakVH &Store) { return !Store; });
    }
    Changed = Changed || forwardReturnedFields(F) || freeHolders(Spills);
    Uses = escapingUses(markersIn(F));
    return Changed;
  }

  // For stores to local variables that could not be promoted.
  bool freeHolders(ArrayRef<WeakVH> Spills) {
    SmallPtrSet<AllocaInst *, 8> Holders;
    SmallSetVector<CallBase *, 8> Calls;
    bool Changed = false;
    for (Value *Store : Spills) {
      auto *Holder = dyn_cast_if_present<AllocaInst>(
          Store ? getUnderlyingObject(getLoadStorePointerOperand(Store)) : nullptr);
      if (!Holder || !Holders.insert(Holder).second)
        continue;
      const Obstacles Found = obstaclesTo(*Holder);
      redirectChecks(Found.Checks);
      Calls.insert_range(Found.Calls);
      Changed |= !Found.Checks.empty();
    }
    for (CallBase *Call : Calls)
      Changed |= tryInline(*Call);
    return Changed;
  }

  Module &M;
  FunctionAnalysisManager &FAM;
  SetVector<Function *> Work;
  SetVector<Function *> Inlined;
  std::optional<SmallPtrSet<const Function *, 8>> Recursive;
  DenseMap<const Function *, unsigned> Growth;
};

} // namespace

using Place = std::pair<StringRef, unsigned>; // site and column

// Goes back from the escapes to the indexes that they come from.
static void findEscapingIndexes(ArrayRef<Use *> Uses, SmallVectorImpl<Place> &Found) {
  SmallSetVector<const Value *, 16> Sources;
  for (const Use *U : Uses)
    Sources.insert(U->get());
  for (size_t I = 0; I < Sources.size(); ++I) {
    const auto *Source = dyn_cast<Instruction>(Sources[I]);
    if (Source && !isMarker(Source)) {
      for (const Use &Operand : Source->operands())
        if (Operand->getType()->isPointerTy() && classifyUse(Operand) == UseKind::Derives)
          Sources.insert(Operand);
      continue;
    }
    const MDNode *Column = Source ? Source->getMetadata(ColumnTag) : nullptr;
    StringRef Site;
    if (Column && getConstantStringInfo(Source->getOperand(MarkerSite), Site))
      Found.emplace_back(Site,
                         mdconst::extract<ConstantInt>(Column->getOperand(0))->getZExtValue());
  }
}

static void warnInOrder(Module &M, SmallVectorImpl<Place> &Places) {
  sort(Places, [](const Place &A, const Place &B) {
    return A.first == B.first ? A.second < B.second : A.first.compare_numeric(B.first) < 0;
  });
  Places.erase(unique(Places), Places.end());
  for (const auto &[Site, Column] : Places)
    warnOfEscape(M, Site, Column);
}

bool yonder::resolveEscapes(Module &M, FunctionAnalysisManager &FAM) {
  if (!M.getFunction(MarkerName))
    return false;
  const SetVector<Function *> Left = Resolver(M, FAM).run();
  // A loop that scans for a zero must not become a call. A function that differed from its callers
  // in this could not be inlined, so every function is marked.
  for (Function &F : M)
    for (const char *Attribute : {"no-builtin-strlen", "no-builtin-wcslen"})
      if (!F.isDeclaration() && !isDevice(M))
        F.addFnAttr(Attribute);
  SmallVector<Place> Escaping;
  for (Function *F : Left) {
    const SmallVector<Use *> Uses = escapingUses(markersIn(*F));
    findEscapingIndexes(Uses, Escaping);
    for (Use *U : Uses) {
      IRBuilder<> B(cast<Instruction>(U->getUser()));
      U->set(createEscape(B, U->get()));
    }
  }
  warnInOrder(M, Escaping);
  const unsigned ColumnKind = M.getMDKindID(ColumnTag);
  for (User *Marker : M.getFunction(MarkerName)->users())
    cast<Instruction>(Marker)->setMetadata(ColumnKind, nullptr);
  return true;
}
