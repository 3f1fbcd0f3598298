// The passes, in the order in which they run. Each returns whether it changed the IR.
#ifndef YONDER_PASSES_PASSES_H
#define YONDER_PASSES_PASSES_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class AAResults;
} // namespace llvm

namespace yonder {

class Relays;

// Before optimisation, so that they decide the same at every level.
bool nameCallers(llvm::Module &M, llvm::FunctionAnalysisManager &FAM);
bool markRemoteIndexes(llvm::Module &M);
bool separateVariables(llvm::Module &M);
bool lowerDeviceVariables(llvm::Module &M);
bool lowerHostVariables(llvm::Module &M);
bool dropNoAliasAcrossWaits(llvm::Module &M, llvm::FunctionAnalysisManager &FAM);
bool resolveEscapes(llvm::Module &M, llvm::FunctionAnalysisManager &FAM);
bool mendUnsignedAtomics(llvm::Module &M);
bool addChecks(llvm::Module &M);
bool describeQueries(llvm::Module &M);
bool startJobInMain(llvm::Module &M);
// The optimiser may change the signatures of what is linked early, so `Suffix` keeps those apart
// from the functions that lowering will call.
bool linkDeviceRuntime(llvm::Module &M, llvm::StringRef Suffix);

// During optimisation.
bool moveMarkersToBases(llvm::Function &F);
bool keepCopiesOfRemoteData(llvm::Function &F);

// Just ahead of the vectoriser.
bool transferLoops(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);
bool shareMarkers(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

// After optimisation. Those from versionLoops to lowerRemoteAccesses need what bindUses has done.
enum class Lowering : std::uint8_t {
  Optimized,
  Unoptimized,
  Calls, // as Unoptimized, but a plain access is a call with no test, which compiles faster
};
bool scalarizePointerVectors(llvm::Function &F);
bool bindUses(llvm::Function &F);
bool versionLoops(llvm::Function &F);
bool scalarizeMaskedAccesses(llvm::Function &F); // leaves uses to be bound again
bool versionRuns(llvm::Function &F, llvm::AAResults &Aliases);
bool lowerRemoteAccesses(llvm::Function &F, Lowering How, Relays &Through);
bool outlineSlowPaths(llvm::Function &F);
bool reduceAtomics(llvm::Module &M);
bool guardNarrowStores(llvm::Module &M);
bool limitRegisters(llvm::Module &M);

// For a large file, between lowering and the second link.
bool shareFunctions(llvm::Module &M, bool Optimize);
void shortenCalls(llvm::Module &M, Relays &Through);
bool sharesFunctions(const llvm::Module &M);

} // namespace yonder

#endif
