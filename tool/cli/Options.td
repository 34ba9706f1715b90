// The command line. `--help` and the shell completion are made from this table.
include "llvm/Option/OptParser.td"

class Switch<string name, string help> : Flag<["--"], name>, HelpText<help>;
multiclass Valued<string name, string value, string help> {
  def NAME : Separate<["--"], name>, MetaVarName<value>, HelpText<help>;
  def NAME # Joined : Joined<["--"], name # "=">, Alias<!cast<Separate>(NAME)>, Flags<[HelpHidden]>;
}

def Input : OptionGroup<"input">, HelpText<"Input">;
let Group = Input in {
  def Database : JoinedOrSeparate<["-"], "p">, MetaVarName<"DIR|FILE">,
    HelpText<"The compilation database; paths then select what is reported">;
  defm Config : Valued<"config", "FILE", "Use this file instead of the nearest .cuconst-lint.yaml">;
  def RunProgram : Separate<["--"], "run">, MetaVarName<"PROGRAM [ARG...]">,
    HelpText<"Also run the program on a GPU and check what it does; takes the rest of the line">;
  defm CudaPath : Valued<"cuda-path", "DIR", "The CUDA Toolkit whose headers are read">;
}

def Choice : OptionGroup<"checks">, HelpText<"Checks">;
let Group = Choice in {
  defm Checks : Valued<"checks", "LIST", "Comma-separated names or globs; -name removes">;
  def ListChecks : Switch<"list-checks", "List the checks">;
  defm Explain : Valued<"explain", "TOPIC", "Explain a check, lesson, kind of gap or CUDA error; 'course' lists the lessons">;
  defm Lesson : Valued<"lesson", "CHECK/NAME", "Write one example of --explain into a new folder">;
  defm MinWays : Valued<"min-ways", "N", "Report every read of at least N ways, whatever it costs">;
  defm CallerKinds : Valued<"callers", "LIST", "A library's callers use several objects, streams, threads or devices; or none">;
  def SharedCopies : Switch<"shared-copies", "Also report the copy of a table into shared memory">;
}

def Output : OptionGroup<"output">, HelpText<"Output">;
let Group = Output in {
  defm Format : Valued<"format", "FORMAT", "text, json, sarif, github, gitlab or html">;
  defm OutputFile : Valued<"output", "FILE", "Write the report to FILE, and print text">;
  def Map : Switch<"map", "Show each constant symbol: size, copies, uploads and readers">;
  def Gaps : Switch<"gaps", "List what could not be checked, with the cause and what to do">;
  def Fix : Switch<"fix", "Apply the fixes">;
  def Diff : Switch<"diff", "Print the fixes as a unified diff">;
  defm ExportFixes : Valued<"export-fixes", "FILE", "Write the fixes for clang-apply-replacements">;
  defm ExportDatabase : Valued<"export-database", "FILE", "Write the commands for clangd and clang-tidy, and stop">;
  defm Baseline : Valued<"baseline", "FILE", "Report only the findings and gaps that FILE does not list">;
  def NoBaseline : Switch<"no-baseline", "Ignore the baseline that the configuration names">;
  defm WriteBaseline : Valued<"write-baseline", "FILE", "List today's findings and gaps in FILE">;
  def UnusedSuppressions : Switch<"report-unused-suppressions", "Report NOLINT comments that suppress nothing">;
  defm FailOn : Valued<"fail-on", "LEVEL", "What gives exit status 1: warning (default), error or never">;
  def Strict : Switch<"strict", "Exit with status 2 if a unit has parse errors">;
  def FailOnGaps : Switch<"fail-on-gaps", "List the gaps, and exit with status 2 if there is one">;
  def Lsp : Switch<"lsp", "Serve an editor, by the Language Server Protocol on standard input and output">;
  // Editors add these two, as the protocol recommends. The server ends when its input does.
  def : Flag<["--"], "stdio">, Alias<Lsp>, Flags<[HelpHidden]>;
  def ClientProcess : Separate<["--"], "clientProcessId">, Flags<[HelpHidden]>;
  def : Joined<["--"], "clientProcessId=">, Alias<ClientProcess>, Flags<[HelpHidden]>;
  def Verbose : Switch<"verbose", "Show each unit's command, dropped flags and parse errors">;
  def DumpIr : Switch<"dump-ir", "Print each parsed unit as the analysis sees it, to standard error">;
  def DumpTrace : Switch<"dump-trace", "Print the uploads and launches of each program, to standard error">;
  def Help : Flag<["--", "-"], "help">, HelpText<"Show this help">;
  def : Flag<["-"], "h">, Alias<Help>, Flags<[HelpHidden]>;
  def Version : Switch<"version", "Show the version">;
}

def Speed : OptionGroup<"speed">, HelpText<"Speed">;
let Group = Speed in {
  def Jobs : JoinedOrSeparate<["-"], "j">, MetaVarName<"N">,
    HelpText<"Analyse N units at once (default: all cores)">;
  defm Timeout : Valued<"timeout", "SECONDS", "Fail a unit that takes longer (default 600)">;
  defm CacheDir : Valued<"cache-dir", "DIR", "Where results are kept (default ~/.cache/cuconst-lint)">;
  defm CacheSize : Valued<"cache-size", "MB", "Prune the cache to this size (default 512)">;
  def NoCache : Switch<"no-cache", "Neither read nor write the cache">;
  def NoShortcuts : Switch<"no-shortcuts", "Parse every unit and header in full, without the cache">;
  defm Shard : Valued<"shard", "K/N", "Only fill the cache, with the Kth of N shares of the units">;
}
