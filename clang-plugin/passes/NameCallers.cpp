// Inlines the NVSHMEM layer's functions, and gives each copy the site of its call in place of
// __yonder_caller(). From here on, their p, g and atomics are remote indexes at that line.
#include "passes/NameCallers.h"

#include "Handoff.h"
#include "passes/Marker.h"
#include "passes/Passes.h"
#include "passes/Polling.h"
#include "passes/Runtime.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace yonder;

static thread_local SiteFinder FrontEnd;

void yonder::setSiteFinder(SiteFinder Finder) { FrontEnd = std::move(Finder); }

static std::string plainName(const Function &F) {
  const std::string Name = demangle(F.getName());
  return Name.substr(0, Name.find('('));
}

static std::string siteOf(const CallBase &Call) {
  const MDNode *Place = Call.getMetadata("srcloc");
  std::string Site =
      Place && FrontEnd
          ? FrontEnd(mdconst::extract<ConstantInt>(Place->getOperand(0))->getZExtValue())
          : "";
  if (const DILocation *Location = Call.getDebugLoc(); Site.empty() && Location)
    Site = (Location->getFilename() + ":" + Twine(Location->getLine())).str();
  return Site.empty() ? plainName(*Call.getCalledFunction()) : Site;
}

static void makeLoadsVolatile(Value &Index) {
  for (User *Address : Index.users())
    for (User *Access : Address->users())
      if (auto *Load = dyn_cast<LoadInst>(Access))
        Load->setVolatile(true);
      else if (auto *Copy = dyn_cast<MemTransferInst>(Access))
        Copy->setVolatile(ConstantInt::getTrue(Copy->getContext()));
}

bool yonder::nameCallers(Module &M, FunctionAnalysisManager &FAM) {
  for (Function &F : M)
    if (F.getFnAttribute("dontcall-warn").getValueAsString() == CallerFunction)
      F.removeFnAttr("dontcall-warn");
  Function *Caller = M.getFunction(CallerFunction);
  if (!Caller)
    return false;
  StringMap<Constant *> Texts;
  const auto Replace = [&](CallBase &Placeholder, StringRef Site) {
    Constant *&Text = Texts[Site];
    Text = Text ? Text : createText(M, Site, "yonder.site");
    Placeholder.replaceAllUsesWith(Text);
    Placeholder.eraseFromParent();
  };

  SetVector<Function *> Layer;
  for (User *U : Caller->users())
    Layer.insert(cast<Instruction>(U)->getFunction());
  // Inlining changes the loops, so all this is learnt first.
  SmallVector<std::pair<CallBase *, bool>> Calls;
  for (Function *F : Layer) {
    const bool IsGet = isDevice(M) && StringRef(plainName(*F)).ends_with("_g");
    for (User *U : F->users())
      if (auto *Call = dyn_cast<CallBase>(U); Call && Call->getCalledFunction() == F)
        Calls.emplace_back(Call, IsGet && mayBePolled(*Call, FAM));
  }

  for (const auto [Call, IsPolled] : Calls) {
    const std::string Site = siteOf(*Call);
    InlineFunctionInfo Inlined;
    InlineFunction(*Call, Inlined);
    for (CallBase *Inner : Inlined.InlinedCallSites) {
      if (calls(Inner, CallerFunction))
        Replace(*Inner, Site);
      else if (IsPolled && calls(Inner, IndexFunction))
        makeLoadsVolatile(*Inner);
    }
  }
  FAM.clear();

  // What is left is called through a pointer, from anywhere.
  for (Function *F : Layer)
    if (F->use_empty() && F->isDiscardableIfUnused())
      F->eraseFromParent();
  while (!Caller->use_empty()) {
    auto &Placeholder = *cast<CallBase>(Caller->user_back());
    for (User *U : Placeholder.users())
      if (auto *Index = dyn_cast<CallBase>(U); Index && calls(Index, IndexFunction))
        makeLoadsVolatile(*Index);
    Replace(Placeholder, plainName(*Placeholder.getFunction()));
  }
  Caller->eraseFromParent();
  return true;
}
