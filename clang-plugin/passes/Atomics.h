// Describes atomic instructions in the runtime's terms.
#ifndef YONDER_PASSES_ATOMICS_H
#define YONDER_PASSES_ATOMICS_H

#include "llvm/IR/Instructions.h"

#include <optional>

namespace yonder {

struct Atomic {
  uint32_t Code;
  llvm::Type *ValueType;
  llvm::Value *Operand;  // null for a load
  llvm::Value *Expected; // null unless it compares
};

// Nothing if the runtime has no such atomic.
std::optional<Atomic> describeAtomic(const llvm::Instruction &I);

// What the name says of one of Clang's functions behind atomicAdd, atomicMin_block and the like.
struct CudaAtomic {
  llvm::StringRef Operation; // such as "Min"
  llvm::StringRef Scope;     // "_block", "_system" or nothing
  bool IsUnsigned;
};
std::optional<CudaAtomic> asCudaAtomic(const llvm::Function &F);

// Clang gives CUDA's relaxed atomics the same IR as sequentially consistent ones, or an intrinsic.
// If `F` is one of CUDA's, this makes its atomic a plain instruction that is known to be relaxed.
// A scoped one loses its scope, so `F` must then be a copy that only remote pointers will reach.
void noteCudaAtomics(llvm::Function &F);

} // namespace yonder

#endif
