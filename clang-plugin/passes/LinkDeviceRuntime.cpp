// Links what a CUDA file needs of the device runtime into it, so that it needs no -fgpu-rdc.
#include "passes/Passes.h"
#include "passes/Runtime.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

#include <dlfcn.h>

using namespace llvm;
using namespace yonder;

static cl::opt<bool> Relocatable("yonder-relocatable",
                                 cl::desc("Device code may call, or be called from, other files"));

// It is installed beside the plugin.
static SmallString<256> runtimePath() {
  static const char Anchor = 0;
  Dl_info Plugin{};
  dladdr(&Anchor, &Plugin);
  SmallString<256> Path = sys::path::parent_path(Plugin.dli_fname);
  sys::path::append(Path, "device-runtime.bc");
  return Path;
}

static bool isLean(StringRef Name) {
  return Name.starts_with("stats_") || is_contained({"__yonder_store", "fault_hand_over"}, Name);
}

static bool hasCopyEngine(const Module &M) {
  return any_of(M, [](const Function &F) {
    StringRef Gpu = F.getFnAttribute("target-cpu").getValueAsString();
    unsigned Number = 0;
    return Gpu.consume_front("sm_") && !Gpu.consumeInteger(10, Number) && Number >= 90;
  });
}

// The calls are gone by the time of the second link, so the first leaves a note.
static bool lends(Module &M) {
  constexpr StringLiteral Note = "yonder.lends";
  if (M.getFunction("yonder_core_lend"))
    M.getOrInsertNamedMetadata(Note);
  return M.getNamedMetadata(Note) != nullptr;
}

// Only a file that lends shared memory pays for looking for a loan, and an older GPU must not even
// see the engine's instructions. Relocatable code may have to await another file's puts.
static void emptyUnwanted(Module &Runtime, Module &M) {
  const bool HasEngine = hasCopyEngine(M);
  const bool Lends = lends(M);
  for (Function &F : Runtime) {
    const bool IsLoan = F.getName().starts_with("loan_");
    const bool IsWanted = !IsLoan || Lends || (Relocatable && F.getName() == "loan_settle");
    if ((!IsLoan && !F.getName().starts_with("engine_")) || (HasEngine && IsWanted))
      continue;
    F.deleteBody();
    Type *Result = F.getReturnType();
    IRBuilder<>(BasicBlock::Create(F.getContext(), "", &F))
        .Insert(ReturnInst::Create(F.getContext(),
                                   Result->isVoidTy() ? nullptr : Constant::getNullValue(Result)));
  }
}

// The runtime is built for no GPU in particular, and takes on the settings of the file it joins.
static void adapt(Module &Runtime, const Module &M) {
  Runtime.setTargetTriple(M.getTargetTriple());
  for (NamedMDNode &Node : make_early_inc_range(Runtime.named_metadata()))
    Runtime.eraseNamedMetadata(&Node);
  MDNode *const Tag = MDNode::get(Runtime.getContext(), {});
  for (Function &F : Runtime) {
    F.removeFnAttr("target-cpu");
    F.removeFnAttr("target-features");
    if (!F.isDeclaration() && !F.hasFnAttribute(Attribute::NoInline))
      F.addFnAttr(Attribute::AlwaysInline);
    else if (!F.isDeclaration() && !isLean(F.getName()))
      F.addFnAttr(LargeAttribute);
    for (Instruction &I : instructions(F))
      I.setMetadata(RuntimeTag, Tag);
  }
}

bool yonder::linkDeviceRuntime(Module &M, StringRef Suffix) {
  if (!isDevice(M) || !usesYonder(M))
    return false;
  SMDiagnostic Problem;
  std::unique_ptr<Module> Runtime = parseIRFile(runtimePath(), Problem, M.getContext());
  if (!Runtime) {
    diagnose(M, DS_Error,
             "cannot read Yonder's device runtime " + runtimePath() + ": " + Problem.getMessage());
    return false;
  }
  emptyUnwanted(*Runtime, M);
  adapt(*Runtime, M);
  Linker::linkModules(
      M, std::move(Runtime), Linker::LinkOnlyNeeded, [&](Module &Linked, const StringSet<> &Names) {
        for (const auto &Name : Names)
          if (GlobalValue *GV = Linked.getNamedValue(Name.getKey()); GV && !GV->isDeclaration()) {
            GV->setLinkage(GlobalValue::InternalLinkage);
            GV->setName(Name.getKey() + Suffix);
          }
      });
  GlobalVariable *State = M.getNamedGlobal("__yonder_module");
  if (GlobalVariable *Block = State ? deviceModule(M) : nullptr) {
    State->replaceAllUsesWith(Block);
    State->eraseFromParent();
  }
  return true;
}
