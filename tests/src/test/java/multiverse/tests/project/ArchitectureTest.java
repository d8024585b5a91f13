package multiverse.tests.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String[] ROLES = {
    "multiverse.login..",
    "multiverse.proxy..",
    "multiverse.world..",
    "multiverse.mob..",
    "multiverse.social.."
  };

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("multiverse");

  @Test
  void onlyTheAssemblyKnowsARole() {
    for (String role : ROLES) {
      noClasses()
          .that()
          .resideOutsideOfPackages(role, "multiverse.process")
          .should()
          .dependOnClassesThat()
          .resideInAPackage(role)
          .because("roles share only messages")
          .check(PRODUCT);
    }
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("multiverse.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void rolesUseOnlyTheTimeRandomnessAndThreadsThatTheyAreHanded() {
    noClasses()
        .that()
        .resideInAnyPackage(ROLES)
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(Math.class, "random")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Thread.class, Random.class)
        .orShould()
        .dependOnClassesThat()
        .resideInAnyPackage("io.netty.channel..", "io.nats..")
        .because("the simulation must be able to replay them")
        .check(PRODUCT);
  }
}
