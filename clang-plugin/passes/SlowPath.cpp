#include "passes/SlowPath.h"

#include "passes/Runtime.h"

using namespace llvm;
using namespace yonder;

static constexpr StringLiteral ScratchTag = "yonder.scratch";
static constexpr Align ScratchAlignment = Align::Constant<16>();
static constexpr int64_t WordBytes = sizeof(uint64_t);

int64_t Piece::end() const {
  return Offset + int64_t(Access->getDataLayout().getTypeStoreSize(getLoadStoreType(Access)));
}

Value *yonder::toBits(IRBuilderBase &B, Value *V) {
  const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
  if (V->getType()->isPtrOrPtrVectorTy())
    V = B.CreatePtrToInt(V, Layout.getIntPtrType(V->getType()));
  Value *Exact = B.CreateBitCast(V, B.getIntNTy(Layout.getTypeSizeInBits(V->getType())));
  return B.CreateZExt(Exact, B.getIntNTy(Layout.getTypeStoreSizeInBits(V->getType())));
}

Value *yonder::fromBits(IRBuilderBase &B, Value *Bits, Type *Ty) {
  const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
  Bits = B.CreateTrunc(Bits, B.getIntNTy(Layout.getTypeSizeInBits(Ty)));
  if (Ty->isPtrOrPtrVectorTy())
    return B.CreateIntToPtr(B.CreateBitCast(Bits, Layout.getIntPtrType(Ty)), Ty);
  return B.CreateBitCast(Bits, Ty);
}

static Value *offsetBy(IRBuilderBase &B, Value *Pointer, int64_t Bytes) {
  return Bytes ? B.CreatePtrAdd(Pointer, B.getInt64(Bytes)) : Pointer;
}

static int64_t extentOf(ArrayRef<Piece> Pieces) {
  return max_element(Pieces, [](const Piece &A, const Piece &B) { return A.end() < B.end(); })
      ->end();
}

static bool hasAggregate(ArrayRef<Piece> Pieces) {
  return any_of(Pieces,
                [](const Piece &P) { return getLoadStoreType(P.Access)->isAggregateType(); });
}

bool yonder::isWord(int64_t Bytes) { return Bytes <= WordBytes && isPowerOf2_64(Bytes); }

// Nothing stays in it from one transfer to the next, so a function needs only one. The result is
// aligned as `Own` is, so that the runtime can keep every word whole.
static Value *scratchOf(IRBuilderBase &B, Value *Own, int64_t Bytes) {
  Bytes += int64_t(ScratchAlignment.value()) - 1;
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  Type *Wanted = ArrayType::get(B.getInt8Ty(), Bytes);
  auto *Scratch = dyn_cast<AllocaInst>(&Entry.front());
  if (!Scratch || !Scratch->hasMetadata(ScratchTag)) {
    Scratch = new AllocaInst(Wanted, 0, nullptr, ScratchAlignment, ScratchTag, Entry.begin());
    Scratch->setMetadata(ScratchTag, MDNode::get(B.getContext(), {}));
  } else if (Scratch->getAllocatedType()->getArrayNumElements() < uint64_t(Bytes)) {
    Scratch->setAllocatedType(Wanted);
  }
  Value *Skew = B.CreateAnd(B.CreatePtrToInt(Own, B.getInt64Ty()), ScratchAlignment.value() - 1);
  return B.CreateInBoundsPtrAdd(Scratch, Skew, "staged");
}

static Align stagedAlignment(const Piece &P) {
  return std::min(getLoadStoreAlignment(P.Access), ScratchAlignment);
}

void yonder::emitSlowCopy(IRBuilderBase &B, Value *Dst, const Target &To, Value *Src,
                          const Target &From, Value *Bytes) {
  const auto PE = [&](const Target &T) { return T.PE ? T.PE : B.getInt32(0); };
  const auto Site = [&](const Target &T) {
    return T.PE ? T.Site : ConstantPointerNull::get(B.getPtrTy());
  };
  Dst = B.CreateAddrSpaceCast(Dst, B.getPtrTy());
  Src = B.CreateAddrSpaceCast(Src, B.getPtrTy());
  CALL_RUNTIME(B, __yonder_copy, Dst, PE(To), Site(To), Src, PE(From), Site(From), Bytes);
}

// Each call takes whole pieces, or one word of a large piece, so that no word is split.
static void storeWords(IRBuilderBase &B, ArrayRef<Piece> Pieces, Value *Own, const Target &To) {
  while (!Pieces.empty()) {
    const int64_t Start = Pieces.front().Offset;
    size_t Count = 1;
    for (size_t I = 1; I < Pieces.size() && Pieces[I].end() - Start <= WordBytes; ++I)
      Count = isWord(Pieces[I].end() - Start) ? I + 1 : Count;
    const int64_t Bytes = Pieces[Count - 1].end() - Start;
    Value *Bits = nullptr;
    for (const Piece &P : Pieces.take_front(Count)) {
      Value *Part = B.CreateZExt(toBits(B, P.Access->getOperand(0)), B.getIntNTy(8 * Bytes));
      Bits = Bits ? B.CreateOr(Bits, B.CreateShl(Part, 8 * (P.Offset - Start))) : Part;
    }
    for (int64_t At = 0, Size = 0; At < Bytes; At += Size) {
      Size = int64_t(bit_floor(uint64_t(std::min(Bytes - At, WordBytes))));
      CALL_RUNTIME(B, __yonder_store, offsetBy(B, Own, Start + At),
                   At ? B.CreateLShr(Bits, 8 * At) : Bits, B.getInt32(Size), To.PE, To.Site);
    }
    Pieces = Pieces.drop_front(Count);
  }
}

void yonder::emitSlowStores(IRBuilderBase &B, ArrayRef<Piece> Pieces, Value *Own,
                            const Target &To) {
  const int64_t Bytes = extentOf(Pieces);
  const bool OnDevice = isDevice(*B.GetInsertBlock()->getModule());
  if (!hasAggregate(Pieces) && (OnDevice ? Bytes <= KernelWordwiseBytes : isWord(Bytes))) {
    storeWords(B, Pieces, Own, To);
    return;
  }
  Value *Scratch = scratchOf(B, Own, Bytes);
  for (const Piece &P : Pieces)
    B.CreateAlignedStore(P.Access->getOperand(0), offsetBy(B, Scratch, P.Offset),
                         stagedAlignment(P));
  emitSlowCopy(B, Own, To, Scratch, {}, B.getInt64(Bytes));
}

SmallVector<Value *> yonder::emitSlowLoads(IRBuilderBase &B, ArrayRef<Piece> Pieces, Value *Own,
                                           const Target &From) {
  const int64_t Bytes = extentOf(Pieces);
  SmallVector<Value *> Values;
  if (!hasAggregate(Pieces) && isWord(Bytes)) {
    Value *Word = CALL_RUNTIME(B, __yonder_load, Own, B.getInt32(Bytes), From.PE, From.Site);
    for (const Piece &P : Pieces)
      Values.push_back(
          fromBits(B, P.Offset ? B.CreateLShr(Word, 8 * P.Offset) : Word, P.Access->getType()));
    return Values;
  }
  Value *Scratch = scratchOf(B, Own, Bytes);
  emitSlowCopy(B, Scratch, {}, Own, From, B.getInt64(Bytes));
  for (const Piece &P : Pieces)
    Values.push_back(B.CreateAlignedLoad(P.Access->getType(), offsetBy(B, Scratch, P.Offset),
                                         stagedAlignment(P)));
  return Values;
}
