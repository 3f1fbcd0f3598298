// The calls by which plain loads and stores reach any PE, mapped or not.
#ifndef YONDER_PASSES_SLOWPATH_H
#define YONDER_PASSES_SLOWPATH_H

#include "passes/RemoteUse.h"

namespace yonder {

// A value's bytes as an integer, and back.
llvm::Value *toBits(llvm::IRBuilderBase &B, llvm::Value *V);
llvm::Value *fromBits(llvm::IRBuilderBase &B, llvm::Value *Bits, llvm::Type *Ty);

// Whether one slow load or store can take that much.
bool isWord(int64_t Bytes);

// A load or a store, and where it lies in a transfer.
struct Piece {
  llvm::Instruction *Access;
  int64_t Offset;

  [[nodiscard]] int64_t end() const;
};

// One transfer from `Own` to the end of the last piece. Stores must leave no gap.
void emitSlowStores(llvm::IRBuilderBase &B, llvm::ArrayRef<Piece> Pieces, llvm::Value *Own,
                    const Target &To);
llvm::SmallVector<llvm::Value *> emitSlowLoads(llvm::IRBuilderBase &B, llvm::ArrayRef<Piece> Pieces,
                                               llvm::Value *Own, const Target &From);

// As memmove. A side without a PE is ordinary.
void emitSlowCopy(llvm::IRBuilderBase &B, llvm::Value *Dst, const Target &To, llvm::Value *Src,
                  const Target &From, llvm::Value *Bytes);

// A kernel writes up to this much word by word, so that a warp's threads share their requests.
inline constexpr int64_t KernelWordwiseBytes = 32;

} // namespace yonder

#endif
