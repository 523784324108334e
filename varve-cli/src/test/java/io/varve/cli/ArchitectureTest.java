package io.varve.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The direction of imports. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.varve");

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
        Stream.concat(Stream.of(user, "io.varve", "io.varve.zset"), Stream.of(ours))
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
    only("io.varve.sql.query..", "org.apache.calcite..");
  }

  @Test
  void theCommandLineUsesThePublicApiAlone() {
    usesOnly("io.varve.cli");
  }

  @Test
  void lowerLayersKnowNothingOfHigherOnes() {
    usesOnly("io.varve.plan");
    usesOnly("io.varve.export");
    usesOnly("io.varve.engine", "io.varve.plan");
    usesOnly("io.varve.function", "io.varve.plan");
    usesOnly("io.varve.duckdb", "io.varve.plan", "io.varve.engine", "io.varve.function");
    usesOnly("io.varve.storage");
    usesOnly("io.varve.table", "io.varve.plan", "io.varve.engine", "io.varve.storage");
    usesOnly("io.varve.files", "io.varve.plan", "io.varve.engine");
    usesOnly(
        "io.varve.history",
        "io.varve.plan",
        "io.varve.engine",
        "io.varve.table",
        "io.varve.files",
        "io.varve.text",
        "io.varve.sql",
        "io.varve.sql.query",
        "io.varve.catalog");
    usesOnly("io.varve.derive", "io.varve.plan", "io.varve.function");
  }
}
