// Lowers every use that is still bound, each by itself, and removes what remains of the markers.
#include "explain/Facts.h"
#include "passes/AccessEmitter.h"
#include "passes/Passes.h"
#include "passes/Relays.h"
#include "passes/SlowPath.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace yonder;

static constexpr unsigned MostCallsInBlock = 64;

// Makes a plain access a call: of a relay if it is one word, and otherwise of the runtime.
static void emitCall(const RemoteUse &Use, Relays &Through) {
  Instruction &I = Use.user();
  Type *Ty = getLoadStoreType(&I);
  const int64_t Bytes = Piece{&I, 0}.end();
  Value *Own = Use.own();
  const Target To = Use.target();
  const std::optional<Destination> Where = Destination::of(Own, To.PE, To.Site);
  if (!Where || Ty->isAggregateType() || !isWord(Bytes)) {
    emitSlowOnly(Use);
    return;
  }
  IRBuilder<> B(&I);
  const bool KeepsType = Ty->isFloatTy() || Ty->isDoubleTy();
  if (isa<StoreInst>(I))
    Through.emitStore(B, *Where, KeepsType ? I.getOperand(0) : toBits(B, I.getOperand(0)));
  else if (KeepsType)
    I.replaceAllUsesWith(Through.emitLoad(B, *Where, Ty));
  else
    I.replaceAllUsesWith(fromBits(B, Through.emitLoad(B, *Where, B.getIntNTy(8 * Bytes)), Ty));
  I.eraseFromParent();
  Use.marker().eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(Own);
}

static void lower(const RemoteUse &Use, Lowering How, Relays &Through, unsigned &Calls) {
  if (isUnmapped(Use.user())) {
    emitSlowOnly(Use);
    return;
  }
  for (const RemoteUse &Side : Use.sides())
    explainAlone(Side, How);
  if (How != Lowering::Calls || !isPlainAccess(Use)) {
    emitBothPaths(Use);
    return;
  }
  // At -O0 the register allocator takes a time that grows with the square of a block's calls.
  Instruction &Next = *Use.user().getNextNode();
  emitCall(Use, Through);
  if (++Calls % MostCallsInBlock == 0)
    Next.getParent()->splitBasicBlock(&Next, "yonder.next");
}

bool yonder::lowerRemoteAccesses(Function &F, Lowering How, Relays &Through) {
  // Splitting a block moves all that follows, so going backwards keeps the work linear.
  const SmallVector<WeakVH> Markers(
      map_range(RemoteUse::in(F), [](const RemoteUse &Use) { return WeakVH(&Use.marker()); }));
  unsigned Calls = 0;
  for (Value *Marker : reverse(Markers))
    if (const std::optional<RemoteUse> Use = Marker ? RemoteUse::of(Marker) : std::nullopt)
      lower(*Use, How, Through, Calls);

  for (Instruction &I : make_early_inc_range(instructions(F))) {
    // A test that is left is of a pointer that turned out to be ordinary.
    if (isEscape(&I) || isMappedTest(&I) || (isMarker(&I) && I.use_empty())) {
      I.replaceAllUsesWith(isMappedTest(&I) ? ConstantInt::getTrue(F.getContext())
                                            : I.getOperand(0));
      I.eraseFromParent();
    }
  }
  // Lowering adds calls and reads that the optimiser had not seen when it deduced these.
  F.removeFnAttr(Attribute::Memory);
  F.removeFnAttr(Attribute::NoSync);
  F.removeFnAttr(Attribute::WillReturn);
  return true;
}
