package io.varve.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.varve.engine.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The direction of imports. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/io/varve/shaded/"))
          .importPackages("io.varve");

  private static final Set<String> API = Set.of("io.varve", "io.varve.zset");

  private static void only(String user, String library) {
    noClasses()
        .that()
        .resideOutsideOfPackage(user)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CODE);
  }

  private static void usesOnly(String user, String... ours) {
    String[] allowed =
        Stream.concat(
                Stream.of(user, "io.varve", "io.varve.zset", "io.varve.shaded.."), Stream.of(ours))
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(user)
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(allowed).or(resideOutsideOfPackage("io.varve..")))
        .check(CODE);
  }

  @Test
  void eachLibraryHasOneUser() {
    only("io.varve.table..", "io.delta..");
    only("io.varve.duckdb..", "org.duckdb..");
    only("io.varve.sql.parse..", "io.varve.shaded..");
    only("io.varve.cli.report..", "org.eclipse.elk..");
  }

  @Test
  void theCommandLineUsesThePublicApiAlone() {
    usesOnly("io.varve.cli..");
  }

  /** Each package may use the API's values, and those of the rows above its own. */
  @Test
  void lowerLayersKnowNothingOfHigherOnes() {
    List<List<String>> layers =
        List.of(
            List.of("text", "storage", "plan"),
            List.of("engine", "function", "export"),
            List.of("table", "files", "program", "sql.."),
            List.of("catalog", "derive"),
            List.of("history", "view"),
            List.of("refresh"),
            List.of("statement"));
    List<String> below = new ArrayList<>();
    for (List<String> layer : layers) {
      List<String> packages = layer.stream().map("io.varve."::concat).toList();
      packages.forEach(each -> usesOnly(each, below.toArray(String[]::new)));
      below.addAll(packages);
    }
    usesOnly("io.varve.derive", "io.varve.plan", "io.varve.function");
    usesOnly(
        "io.varve.duckdb",
        "io.varve.plan",
        "io.varve.engine",
        "io.varve.function",
        "io.varve.storage");
  }

  @Test
  void theApiShowsNoInternalType() {
    List<String> leaks =
        CODE.stream()
            .filter(
                type ->
                    API.contains(type.getPackageName())
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(
                member ->
                    member.getModifiers().contains(JavaModifier.PUBLIC)
                        && !member.isAnnotatedWith(Internal.class))
            .filter(
                member ->
                    member.getAllInvolvedRawTypes().stream()
                        .map(type -> type.getBaseComponentType().getPackageName())
                        .anyMatch(name -> !API.contains(name) && !name.startsWith("java.")))
            .map(JavaMember::getFullName)
            .toList();
    assertThat(leaks).isEmpty();
  }
}
