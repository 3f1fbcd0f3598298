#include "frontend/Reworder.h"

#include "frontend/Checks.h"
#include "frontend/IndexTable.h"
#include "frontend/Symmetric.h"

#include "clang/AST/Decl.h"
#include "clang/AST/PrettyPrinter.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace yonder;

// Takes the outer part off each (&(x)) that belongs to an index, and leaves the user's own.
static void dropBriefAddresses(std::string &Message) {
  SmallVector<size_t> Opens;
  for (size_t I = 0; I < Message.size(); ++I) {
    if (Message[I] == '(')
      Opens.push_back(I);
    if (Message[I] != ')' || Opens.empty())
      continue;
    const size_t Open = Opens.pop_back_val();
    if (StringRef(Message).substr(Open).starts_with("(&(") &&
        StringRef(Message).substr(I + 1).ltrim("[, ").starts_with("__yonder_index(")) {
      Message.erase(I, 1).erase(Open, 2);
      I -= 3;
    }
  }
}

// Some messages quote an expression or an attribute.
static std::string withoutWrappers(std::string Message) {
  static constexpr std::pair<const char *, const char *> Replacements[] = {
      {R"(\(\*__builtin_align_down\()", ""},
      {R"(__builtin_addressof\()", "("},
      {R"((\[|, )\(?__yonder_index\)?\(\()", "[["},
      {R"(\), "[^"]*:[0-9]+", [0-9]+\)(]|\)\)))", "]]"},
      {"(non-constexpr function )?'__yonder_index'", "a remote index"},
      {"yonder_symmetric", "__symmetric"}};
  if (!StringRef(Message).contains("__yonder_index") &&
      !StringRef(Message).contains("yonder_symmetric"))
    return Message;
  dropBriefAddresses(Message);
  for (const auto &[Pattern, Replacement] : Replacements) {
    const llvm::Regex Matcher(Pattern);
    std::string Done;
    StringRef Rest = Message;
    for (SmallVector<StringRef, 2> Match; Matcher.match(Rest, &Match);) {
      (Done += Rest.take_front(Match[0].begin() - Rest.begin())) += Replacement;
      Rest = Rest.drop_front(Match[0].end() - Rest.begin());
    }
    Message = (Done + Rest).str();
  }
  return Message;
}

// The __symmetric variable that Clang has refused to let device code use.
static const NamedDecl *hostVariableIn(const Diagnostic &Info) {
  for (unsigned I = 0; Info.getID() == diag::err_ref_bad_target && I < Info.getNumArgs(); ++I) {
    if (Info.getArgKind(I) != DiagnosticsEngine::ak_nameddecl)
      continue;
    const auto *Var = dyn_cast<VarDecl>(reinterpret_cast<const NamedDecl *>(Info.getRawArg(I)));
    if (Var && residenceOf(*Var) == Residence::Host)
      return Var;
  }
  return nullptr;
}

namespace {

struct Rewording {
  SourceLocation Loc;
  std::string Message;
};

class Reworder : public DiagnosticConsumer {
public:
  Reworder(CompilerInstance &CI, std::shared_ptr<IndexTable> Table)
      : Diags(CI.getDiagnostics()), Target(*Diags.getClient()), Owned(Diags.takeClient()),
        Policy(CI.getLangOpts()), Table(std::move(Table)) {
    copyCounts();
  }

  void BeginSourceFile(const LangOptions &Lang, const Preprocessor *PP) override {
    Target.BeginSourceFile(Lang, PP);
  }
  void EndSourceFile() override {
    Target.EndSourceFile();
    copyCounts();
  }
  void finish() override { Target.finish(); }
  void clear() override {
    Target.clear();
    copyCounts();
  }
  [[nodiscard]] bool IncludeInDiagnosticCounts() const override {
    return Target.IncludeInDiagnosticCounts();
  }

  // An error is dropped only after another has been shown, since the count decides the exit status.
  void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) override {
    if (isAboutPackedOperand(Info))
      return retract(Level);
    if (Level != DiagnosticsEngine::Note)
      Muted = Level == DiagnosticsEngine::Warning && isLeftToChecks(Info);
    if (Muted || (Level == DiagnosticsEngine::Note && isInLanguageHeader(Info.getLocation()) &&
                  Info.getLocation().isFileID()))
      return;
    if (const auto Better = Level == DiagnosticsEngine::Error ? reword(Info) : std::nullopt) {
      Muted = !Table->isFirstErrorAt(Better->Loc) && NumErrors > 0;
      if (!Muted)
        show(Level, Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0"), *Better, {});
      return;
    }
    SmallString<256> Original;
    Info.FormatDiagnostic(Original);
    Rewording Plain{Info.getLocation(), withoutWrappers(Original.str().str())};
    while (Plain.Loc.isMacroID() && isInLanguageHeader(Plain.Loc))
      Plain.Loc = Diags.getSourceManager().getImmediateMacroCallerLoc(Plain.Loc);
    if (Plain.Loc != Info.getLocation() || Plain.Message != Original)
      return show(Level, Info.getID(), Plain, Info.getRanges());
    Target.HandleDiagnostic(Level, Info);
    copyCounts();
  }

private:
  void copyCounts() {
    NumErrors = Target.getNumErrors();
    NumWarnings = Target.getNumWarnings();
  }

  void show(DiagnosticsEngine::Level Level, unsigned ID, const Rewording &What,
            ArrayRef<CharSourceRange> Ranges) {
    DiagnosticStorage Storage;
    Storage.DiagRanges.assign(Ranges.begin(), Ranges.end());
    Target.HandleDiagnostic(Level, Diagnostic(&Diags, What.Loc, ID, Storage, What.Message));
    copyCounts();
  }

  // By the presumed name, which is also right for a file that has been preprocessed.
  [[nodiscard]] bool isInLanguageHeader(SourceLocation Loc) const {
    if (Loc.isInvalid() || !Diags.hasSourceManager())
      return false;
    const SourceManager &Sources = Diags.getSourceManager();
    const PresumedLoc Place = Sources.getPresumedLoc(Sources.getSpellingLoc(Loc));
    return Place.isValid() && StringRef(Place.getFilename()).ends_with("yonder/language.h");
  }

  // The address is only subscripted, and the access keeps the member's alignment.
  [[nodiscard]] bool isAboutPackedOperand(const Diagnostic &Info) const {
    return Info.getID() == diag::warn_taking_address_of_packed_member && Info.getNumRanges() > 0 &&
           Table->isOperandEnd(Info.getRange(0).getEnd());
  }

  // Under -Werror the engine has already counted the warning, and would generate no code.
  void retract(DiagnosticsEngine::Level Level) {
    Muted = true;
    if (Level >= DiagnosticsEngine::Error && Diags.getNumErrors() == 1)
      Diags.Reset(/*soft=*/true);
  }

  // A warning about something for which the checks have a clearer error.
  [[nodiscard]] bool isLeftToChecks(const Diagnostic &Info) const {
    if (Info.getID() == diag::warn_mismatched_section)
      return isInLanguageHeader(Info.getLocation());
    const bool ConvertsToInteger = llvm::is_contained<unsigned>(
        {diag::warn_impcast_literal_float_to_integer, diag::warn_impcast_float_integer,
         diag::warn_impcast_float_to_integer, diag::ext_typecheck_convert_pointer_int},
        Info.getID());
    return ConvertsToInteger && llvm::any_of(Info.getRanges(), [&](CharSourceRange Range) {
             const WrittenIndex *Index = Table->find(Range.getBegin());
             return Index && Index->Operand != Range.getBegin();
           });
  }

  // The first type in the message, other than the `long` that a PE is converted to.
  [[nodiscard]] std::string typeIn(const Diagnostic &Info, bool SkipLong) const {
    for (unsigned I = 0; I < Info.getNumArgs(); ++I) {
      if (Info.getArgKind(I) != DiagnosticsEngine::ak_qualtype)
        continue;
      const QualType Type = QualType::getFromOpaquePtr(reinterpret_cast<void *>(Info.getRawArg(I)));
      if (!SkipLong || !Type->isSpecificBuiltinType(BuiltinType::Long))
        return "'" + withoutWrappers(Type.getAsString(Policy)) + "'";
    }
    return "this type";
  }

  [[nodiscard]] std::optional<std::string> rewordOperand(const Diagnostic &Info,
                                                         const WrittenIndex &Index) const {
    switch (Info.getID()) {
    case diag::err_typecheck_invalid_lvalue_addrof:
    case diag::err_typecheck_addrof_temporary:
    case diag::ext_typecheck_addrof_temporary:
      return "a remote index needs an lvalue, not a value of type " + typeIn(Info, false);
    case diag::err_subscript_function_type:
      if (Info.getNumRanges() == 0 || Info.getRange(0).getEnd() != Index.Open)
        return std::nullopt;
      return "a remote index needs an object, not a function";
    case diag::err_typecheck_address_of: {
      SmallString<64> Original;
      Info.FormatDiagnostic(Original);
      StringRef What = Original;
      What.consume_front("address of ");
      What.consume_back(" requested");
      if (What == "register variable")
        return "remote index on a register variable, which is not __symmetric";
      return ("this " + What + " cannot take the remote index; put it on the enclosing object, " +
              "as in s[[pe]].member")
          .str();
    }
    default:
      return std::nullopt;
    }
  }

  [[nodiscard]] std::optional<Rewording> reword(const Diagnostic &Info) const {
    const SourceLocation Loc = Info.getLocation();
    if (const NamedDecl *Var = hostVariableIn(Info))
      return Rewording{Loc, describeHostVariableUse(*Var)};
    const WrittenIndex *Index = Loc.isValid() ? Table->find(Loc) : nullptr;
    if (!Index)
      return std::nullopt;
    if (Loc == Index->Inner && Info.getID() >= diag::DIAG_START_SEMA)
      return Rewording{Index->PE, "a PE must be an integer, not " + typeIn(Info, true)};
    if (Loc == Index->Open && Info.getID() == diag::err_subscript_incomplete_or_sizeless_type)
      return Rewording{Loc, "remote index on incomplete type " + typeIn(Info, false) +
                                "; for an array, put it on an element, as in a[i][[pe]]"};
    if (const auto Message = Loc == Index->Operand ? rewordOperand(Info, *Index) : std::nullopt)
      return Rewording{Index->Open, *Message};
    return std::nullopt;
  }

  DiagnosticsEngine &Diags;
  DiagnosticConsumer &Target;
  std::unique_ptr<DiagnosticConsumer> Owned;
  PrintingPolicy Policy;
  std::shared_ptr<IndexTable> Table;
  bool Muted = false; // the notes of a dropped diagnostic go with it
};

} // namespace

void yonder::installReworder(CompilerInstance &CI, std::shared_ptr<IndexTable> Table) {
  CI.getDiagnostics().setClient(new Reworder(CI, std::move(Table)));
}
