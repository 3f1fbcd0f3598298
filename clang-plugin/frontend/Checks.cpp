#include "frontend/Checks.h"

#include "frontend/Attributes.h"
#include "frontend/Diagnose.h"
#include "frontend/Hazards.h"
#include "frontend/IndexChecks.h"
#include "frontend/PEConditions.h"
#include "frontend/RemoteIndex.h"
#include "frontend/Symmetric.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace yonder;

// CUDA's pairs of 16-bit floats spell their copy constructors out, but only copy bytes.
static bool copiesAsBytes(const ASTContext &Context, QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Type.isTriviallyCopyableType(Context) ||
         (Record->getIdentifier() &&
          llvm::is_contained({"__half2", "__nv_bfloat162"}, Record->getName()));
}

// Whether some of the parts of `S` may not run.
static bool isGuard(const Stmt &S) {
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  return (Binary && Binary->isLogicalOp()) ||
         isa<IfStmt, SwitchStmt, WhileStmt, ForStmt, CXXForRangeStmt, CXXCatchStmt,
             AbstractConditionalOperator, UnaryExprOrTypeTraitExpr, GenericSelectionExpr,
             ChooseExpr>(S);
}

static bool skipsWhatFollows(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  return isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt, CXXThrowExpr>(S) ||
         (Call && Call->getDirectCallee() && Call->getDirectCallee()->isNoReturn());
}

namespace {

enum class Side : std::uint8_t { Host, Device, Both };

// What is known about the code that is being visited.
struct Place {
  Side Runs = Side::Host;
  bool IsEmitted = false;
  unsigned Guards = 1;
  // What the warnings need, so that most functions are spared their walks.
  bool HasLoop = false, AsksForPE = false, NamesGPUVariable = false;
};

class Checker : public DynamicRecursiveASTVisitor {
public:
  Checker(ASTContext &Context, const llvm::DenseSet<FileID> &Files, IndexTable &Table,
          Warner &Warnings)
      : Context(Context), Diags(Context.getDiagnostics()), Files(Files), Table(Table),
        Warnings(Warnings) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(Decl *D) override {
    if (!D || isInPlainSystemHeader(*D))
      return true;
    const auto *F = dyn_cast<FunctionDecl>(D);
    if (!F)
      return DynamicRecursiveASTVisitor::TraverseDecl(D);
    const llvm::SaveAndRestore Outer(Here, enter(*F));
    DynamicRecursiveASTVisitor::TraverseDecl(D);
    leave(*F);
    return true;
  }

  bool TraverseLambdaExpr(LambdaExpr *Lambda) override {
    if (const FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
      for (FunctionDecl *Instance : Generic->specializations())
        TraverseDecl(Instance);
    const llvm::SaveAndRestore Outer(Here, enter(*Lambda->getCallOperator()));
    ++Here.Guards; // it need not be called
    DynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda);
    leave(*Lambda->getCallOperator());
    return true;
  }

  // In a remote index's call only the PE is the user's, and skipping the rest saves time.
  bool TraverseCallExpr(CallExpr *Call) override {
    return isIndexCall(*Call) ? TraverseStmt(Call->getArg(0))
                              : DynamicRecursiveASTVisitor::TraverseCallExpr(Call);
  }

  bool TraverseTypeLoc(TypeLoc Type, bool TraverseQualifier) override {
    const llvm::SaveAndRestore Unevaluated(Here.Guards, Here.Guards + 1);
    return DynamicRecursiveASTVisitor::TraverseTypeLoc(Type, TraverseQualifier);
  }

  bool dataTraverseStmtPre(Stmt *S) override {
    Here.Guards += isGuard(*S);
    Here.HasLoop |= isa<WhileStmt, DoStmt, ForStmt, CXXForRangeStmt>(S);
    return true;
  }

  bool dataTraverseStmtPost(Stmt *S) override {
    Here.Guards += int(skipsWhatFollows(*S)) - int(isGuard(*S));
    return true;
  }

  bool VisitVarDecl(VarDecl *Var) override {
    if (residenceOf(*Var) != Residence::NotSymmetric && !Var->isInvalidDecl() &&
        !Var->isTemplated())
      checkVariable(*Var);
    return true;
  }

  bool VisitExpr(Expr *E) override {
    if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
      Here.AsksForPE |= givesRank(*Name->getDecl());
      noteUse(*Name->getDecl(), Name->getLocation(), Name->isNonOdrUse());
      return true;
    }
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      noteUse(*Member->getMemberDecl(), Member->getMemberLoc(), Member->isNonOdrUse());
    if (isa<ArraySubscriptExpr, MemberExpr, UnaryOperator, CallExpr, AtomicExpr>(E) &&
        !E->containsErrors())
      checkIndexesIn(*E, Here.Guards == 0, Context, Table);
    return true;
  }

private:
  [[nodiscard]] bool isInPlainSystemHeader(const Decl &D) const {
    const SourceManager &Sources = Context.getSourceManager();
    if (isa<NamespaceDecl, LinkageSpecDecl>(D) || !D.getLexicalDeclContext() ||
        !D.getLexicalDeclContext()->getRedeclContext()->isFileContext())
      return false;
    // The instances of a template hang on its first declaration, wherever it is defined.
    const auto IsPlain = [&](const Decl *Other) {
      const SourceLocation Loc = Sources.getExpansionLoc(Other->getLocation());
      return Loc.isValid() && Sources.isInSystemHeader(Loc) &&
             !Files.contains(Sources.getFileID(Loc));
    };
    return isa<TemplateDecl>(D) ? llvm::all_of(D.redecls(), IsPlain) : IsPlain(&D);
  }

  void noteUse(const ValueDecl &Named, SourceLocation Loc, bool IsFoldedAway) {
    const auto *Var = dyn_cast<VarDecl>(&Named);
    const Residence Memory = Var && !IsFoldedAway ? residenceOf(*Var) : Residence::NotSymmetric;
    Here.NamesGPUVariable |= Memory == Residence::Device;
    // Clang refuses the others itself, but lets device code name a constant of the host's.
    if (Memory == Residence::Host && Context.getLangOpts().CUDAIsDevice &&
        Here.Runs == Side::Device && Here.IsEmitted && Table.isFirstErrorAt(Loc))
      error(Diags, Loc, "%0") << describeHostVariableUse(*Var);
  }

  Place enter(const FunctionDecl &F) {
    // A lambda is for both sides unless it says otherwise, but runs where it is written.
    Side Runs = F.getParentFunctionOrMethod() ? Here.Runs : Side::Host;
    if (F.hasAttr<CUDAGlobalAttr>() || (F.hasAttr<CUDADeviceAttr>() && !F.hasAttr<CUDAHostAttr>()))
      Runs = Side::Device;
    else if (isWrittenOn<CUDADeviceAttr>(F))
      Runs = Side::Both;
    const bool IsCode = F.doesThisDeclarationHaveABody() && !F.isTemplated() && !F.isInvalidDecl();
    const bool IsEmitted = F.isUsed() || (F.isExternallyVisible() && !F.isInlined());
    return {Runs, IsCode && IsEmitted, !IsCode || F.isTemplateInstantiation()};
  }

  // A CUDA file is parsed for each side, and only one of them should speak.
  void leave(const FunctionDecl &F) {
    if (F.isTemplated() || F.isInvalidDecl() ||
        (Here.Runs == Side::Device) != Context.getLangOpts().CUDAIsDevice)
      return;
    if (Here.HasLoop)
      warnOfSpins(F, Warnings);
    if (Here.AsksForPE)
      warnOfDivergence(F, Warnings);
    if (Here.HasLoop && Here.NamesGPUVariable && Here.Runs == Side::Host)
      warnOfHostLoops(F, Warnings);
  }

  void checkVariable(const VarDecl &Var) {
    const QualType Type = Context.getBaseElementType(Var.getType());
    const VarDecl *Previous = Var.getPreviousDecl();
    if (Previous && residenceOf(*Previous) != Residence::NotSymmetric &&
        residenceOf(*Previous) != residenceOf(Var))
      error(Diags, Var.getLocation(),
            "%0 is declared both in host memory and in GPU memory; use one keyword throughout")
          << &Var;
    else if (Type->isReferenceType() ||
             (Context.getLangOpts().CPlusPlus && Type->isRecordType() &&
              !Type->isIncompleteType() && !copiesAsBytes(Context, Type)))
      error(Diags, Var.getLocation(),
            "__symmetric variable %0 has type %1, which cannot be copied as bytes; use a trivially "
            "copyable type")
          << &Var << Var.getType();
    else if (Var.hasInit() && !Var.getInit()->isConstantInitializer(Context, false) &&
             !Var.hasConstantInitialization())
      error(Diags, Var.getInit()->getExprLoc(),
            "__symmetric variable %0 needs a constant initialiser; assign it at run time instead")
          << &Var;
  }

  ASTContext &Context;
  DiagnosticsEngine &Diags;
  const llvm::DenseSet<FileID> &Files;
  IndexTable &Table;
  Warner &Warnings;
  Place Here;
};

} // namespace

std::string yonder::describeHostVariableUse(const NamedDecl &Var) {
  return "device code uses '" + Var.getNameAsString() +
         "', which is in host memory; declare it __symmetric_device";
}

void yonder::checkTranslationUnit(ASTContext &Context, const llvm::DenseSet<FileID> &Files,
                                  IndexTable &Table, Warner &Warnings) {
  Checker(Context, Files, Table, Warnings).TraverseAST(Context);
}
