package io.varve.cli;

import io.varve.Lake;
import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print a script that completes verbs and options in bash or zsh.",
    footer = {"%nExample:", "  source <(varve completion)"})
@SuppressWarnings("NullAway.Init")
final class CompletionVerb implements Verb {
  @Spec private CommandSpec spec;

  @Override
  public int run(Lake lake, Output output) throws IOException {
    output.line(AutoComplete.bash("varve", spec.root().commandLine()));
    return 0;
  }
}
