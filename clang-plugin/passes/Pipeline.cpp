// Places the passes in Clang's pipeline, and gives them their names in opt.
#include "explain/Facts.h"
#include "explain/Listing.h"
#include "explain/Report.h"
#include "passes/Checks.h"
#include "passes/Marker.h"
#include "passes/Passes.h"
#include "passes/Relays.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"

using namespace llvm;
using namespace yonder;

static cl::opt<bool> KeepMarkers("yonder-keep-markers",
                                 cl::desc("Stop before remote accesses are lowered"));
static cl::opt<unsigned>
    LargeFile("yonder-large-file", cl::init(500),
              cl::desc("With more remote indexes than this, favour a short compile time"));

// Shares the window's fields between tests, and takes what it can of them out of loops.
static constexpr StringLiteral TidyPipeline = "early-cse<memssa>,instcombine<no-verify-fixpoint>,"
                                              "simplifycfg,loop-mssa(licm<allowspeculation>)";

static PreservedAnalyses preserved(bool Changed) {
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

static FunctionAnalysisManager &functionAnalyses(Module &M, ModuleAnalysisManager &MAM) {
  return MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
}

namespace {

// One of the functions in Passes.h, as a pass.
template <class Unit> struct Step : PassInfoMixin<Step<Unit>> {
  using Function = bool (*)(Unit &, AnalysisManager<Unit> &);

  explicit Step(Function Run) : Run(Run) {}
  static bool isRequired() { return std::is_same_v<Unit, Module>; }
  PreservedAnalyses run(Unit &IR, AnalysisManager<Unit> &Analyses) {
    return preserved(Run(IR, Analyses));
  }

  Function Run;
};

template <class Unit>
using Steps = ArrayRef<std::pair<StringLiteral, typename Step<Unit>::Function>>;

template <auto Run, class Unit> bool alone(Unit &IR, AnalysisManager<Unit> &) { return Run(IR); }

template <auto Run> bool analysed(Module &M, ModuleAnalysisManager &MAM) {
  return Run(M, functionAnalyses(M, MAM));
}

struct PeepholePass : PassInfoMixin<PeepholePass> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    const bool Moved = moveMarkersToBases(F);
    return keepCopiesOfRemoteData(F) || Moved ? PreservedAnalyses::allInSet<CFGAnalyses>()
                                              : PreservedAnalyses::all();
  }
};

} // namespace

static bool linkEarly(Module &M) { return linkDeviceRuntime(M, "_early"); }

// The analyses that depend on the shape of the function would be out of date after the first run.
static bool versionRunsOf(Function &F, FunctionAnalysisManager &FAM) {
  BasicAAResult Basic(F.getDataLayout(), F, FAM.getResult<TargetLibraryAnalysis>(F),
                      FAM.getResult<AssumptionAnalysis>(F));
  AAResults Aliases(FAM.getResult<TargetLibraryAnalysis>(F));
  Aliases.addAAResult(Basic);
  Aliases.addAAResult(FAM.getResult<ScopedNoAliasAA>(F));
  Aliases.addAAResult(FAM.getResult<TypeBasedAA>(F));
  return versionRuns(F, Aliases);
}

static constexpr std::pair<StringLiteral, Step<Module>::Function> PreparingSteps[] = {
    {"yonder-name-callers", analysed<nameCallers>},
    {"yonder-mark", alone<markRemoteIndexes>},
    {"yonder-note-sites", alone<noteSites>},
    {"yonder-separate-variables", alone<separateVariables>},
    {"yonder-device-variables", alone<lowerDeviceVariables>},
    {"yonder-host-variables", alone<lowerHostVariables>},
    {"yonder-drop-noalias", analysed<dropNoAliasAcrossWaits>},
    {"yonder-escapes", analysed<resolveEscapes>},
    {"yonder-unsigned-atomics", alone<mendUnsignedAtomics>},
    {"yonder-add-checks", alone<addChecks>},
    {"yonder-describe-queries", alone<describeQueries>},
    {"yonder-start-job", alone<startJobInMain>},
    {"yonder-link-runtime", alone<linkEarly>},
};

static constexpr std::pair<StringLiteral, Step<Module>::Function> FinishingSteps[] = {
    {"yonder-reduce-atomics", alone<reduceAtomics>},
    {"yonder-guard-narrow-stores", alone<guardNarrowStores>},
    {"yonder-limit-registers", alone<limitRegisters>},
    {"yonder-report", alone<reportFacts>},
    {"yonder-list", alone<listModule>},
};

static constexpr std::pair<StringLiteral, Step<Function>::Function> FunctionSteps[] = {
    {"yonder-move-markers", alone<moveMarkersToBases>},
    {"yonder-keep-copies", alone<keepCopiesOfRemoteData>},
    {"yonder-transfer-loops", transferLoops},
    {"yonder-share-markers", shareMarkers},
    {"yonder-scalarize-pointers", alone<scalarizePointerVectors>},
    {"yonder-bind", alone<bindUses>},
    {"yonder-version-loops", alone<versionLoops>},
    {"yonder-scalarize-masked", alone<scalarizeMaskedAccesses>},
    {"yonder-version-runs", versionRunsOf},
    {"yonder-outline-slow-paths", alone<outlineSlowPaths>},
};

static void addAll(ModulePassManager &MPM, Steps<Module> All) {
  for (const auto &[Name, Run] : All)
    MPM.addPass(Step<Module>(Run));
}

template <class Unit> static bool addNamed(PassManager<Unit> &PM, Steps<Unit> All, StringRef Name) {
  const auto *Found = find_if(All, [&](const auto &Entry) { return Entry.first == Name; });
  if (Found != All.end())
    PM.addPass(Step<Unit>(Found->second));
  return Found != All.end();
}

namespace {

// Whatever has run before it, no marker is left.
struct LowerPass : PassInfoMixin<LowerPass> {
  LowerPass(PassBuilder &PB, bool Optimize) : Optimize(Optimize) {
    cantFail(PB.parsePassPipeline(Tidy, TidyPipeline));
  }

  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) {
    FunctionAnalysisManager &FAM = functionAnalyses(M, MAM);
    const Function *Marker = M.getFunction(MarkerName);
    const bool IsLarge = Marker && Marker->hasNUsesOrMore(LargeFile + 1);
    const SetVector<Function *> Marked = functionsWithMarkers(M);
    SmallVector<WeakVH> Untidy;
    Relays Through(M);
    for (Function *F : Marked) {
      if (Optimize && !F->hasOptNone()) {
        lower(*F, Lowering::Optimized, Through, FAM);
        if (IsLarge)
          outlineSlowPaths(*F);
        Untidy.emplace_back(F);
      } else {
        lower(*F, IsLarge && !Optimize ? Lowering::Calls : Lowering::Unoptimized, Through, FAM);
      }
    }
    eraseMarkerDeclarations(M);
    if (IsLarge)
      shareFunctions(M, Optimize);
    if (IsLarge && Optimize)
      shortenCalls(M, Through);
    std::move(Through).finish();
    if (!finishChecks(M) && Marked.empty())
      return PreservedAnalyses::all();
    MAM.invalidate(M, PreservedAnalyses::none());
    if (linkDeviceRuntime(M, ""))
      MAM.invalidate(M, AlwaysInlinerPass().run(M, MAM));
    for (Value *F : Untidy)
      if (F)
        Tidy.run(*cast<Function>(F), functionAnalyses(M, MAM));
    return PreservedAnalyses::none();
  }

  static void lower(Function &F, Lowering How, Relays &Through, FunctionAnalysisManager &FAM) {
    const bool MayBeVectorized = !F.hasOptNone();
    if (MayBeVectorized)
      scalarizePointerVectors(F);
    bindUses(F);
    if (isChecking())
      lowerChecks(F);
    if (How == Lowering::Optimized)
      versionLoops(F);
    if (MayBeVectorized && scalarizeMaskedAccesses(F))
      bindUses(F);
    FAM.invalidate(F, PreservedAnalyses::none());
    if (How == Lowering::Optimized)
      versionRunsOf(F, FAM);
    lowerRemoteAccesses(F, How, Through);
  }

  bool Optimize;
  FunctionPassManager Tidy;
};

} // namespace

static void placePasses(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel) { addAll(MPM, PreparingSteps); });
  PB.registerPeepholeEPCallback(
      [](FunctionPassManager &FPM, OptimizationLevel) { FPM.addPass(PeepholePass()); });
  PB.registerVectorizerStartEPCallback([](FunctionPassManager &FPM, OptimizationLevel Level) {
    if (Level == OptimizationLevel::O0)
      return;
    FPM.addPass(Step<Function>(transferLoops));
    FPM.addPass(Step<Function>(shareMarkers));
  });
  PB.registerOptimizerLastEPCallback(
      [&PB](ModulePassManager &MPM, OptimizationLevel Level, ThinOrFullLTOPhase Phase) {
        // The vectoriser then runs only when linking, which is after lowering.
        if (Phase == ThinOrFullLTOPhase::ThinLTOPreLink && Level != OptimizationLevel::O0)
          MPM.addPass(createModuleToFunctionPassAdaptor(Step<Function>(transferLoops)));
        if (!KeepMarkers)
          MPM.addPass(LowerPass(PB, Level != OptimizationLevel::O0));
        addAll(MPM, FinishingSteps);
      });
}

static void namePasses(PassBuilder &PB) {
  PB.registerPipelineParsingCallback(
      [&PB](StringRef Name, ModulePassManager &MPM, ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "yonder-prepare")
          addAll(MPM, PreparingSteps);
        else if (Name == "yonder-lower" || Name == "yonder-lower<optimize>")
          MPM.addPass(LowerPass(PB, Name.ends_with(">")));
        else
          return addNamed<Module>(MPM, PreparingSteps, Name) ||
                 addNamed<Module>(MPM, FinishingSteps, Name);
        return true;
      });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, FunctionPassManager &FPM, ArrayRef<PassBuilder::PipelineElement>) {
        return addNamed<Function>(FPM, FunctionSteps, Name);
      });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "yonder", YONDER_VERSION, [](PassBuilder &PB) {
            placePasses(PB);
            namePasses(PB);
          }};
}
