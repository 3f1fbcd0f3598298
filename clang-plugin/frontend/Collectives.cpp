#include "frontend/Collectives.h"

#include "clang/AST/Expr.h"

using namespace clang;
using namespace yonder;

std::optional<Collective> yonder::asCollective(const CallExpr &Call, const ASTContext &Context) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier())
    return std::nullopt;
  StringRef Name = Callee->getName();
  const auto *Space = dyn_cast<NamespaceDecl>(Callee->getDeclContext());
  const bool IsOverload = Space && Space->getName() == "yonder_front";
  if (!IsOverload && !Name.consume_front("yonder_core_") &&
      !Name.consume_front("yonder_checked_") && !Name.consume_front("yonder_"))
    return std::nullopt;
  for (const StringRef Form : {"_on_stream", "_plain", "_host", "_device"})
    Name.consume_back(Form);
  if (llvm::is_contained({"alloc", "register", "trim"}, Name))
    return Collective{Name, true};

  const unsigned TeamArgument = IsOverload ? 1 : 0; // an overload takes the site first
  Name.consume_front("loose_");
  if (!llvm::is_contained({"barrier", "allreduce", "reduce_scatter", "broadcast", "allgather",
                           "alltoall", "alltoallv", "team_split"},
                          Name) ||
      Call.getNumArgs() <= TeamArgument)
    return std::nullopt;
  const Expr *Team = Call.getArg(TeamArgument);
  constexpr int World = 0;
  Expr::EvalResult Value;
  return Collective{Name, !Team->isValueDependent() && Team->EvaluateAsInt(Value, Context) &&
                              Value.Val.getInt() == World};
}
