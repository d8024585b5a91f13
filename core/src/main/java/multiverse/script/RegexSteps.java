package multiverse.script;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.python.modules.sre.SRE_REPEAT;
import org.python.objectweb.asm.ClassReader;
import org.python.objectweb.asm.ClassVisitor;
import org.python.objectweb.asm.ClassWriter;
import org.python.objectweb.asm.MethodVisitor;
import org.python.objectweb.asm.Opcodes;
import org.python.objectweb.asm.Type;

/**
 * Puts regular expressions under the {@link TimeLimit}. A short text can make one backtrack for
 * hours, and Jython's matcher has no way to be interrupted, so its class is loaded with a call to
 * {@link #count} at the start of each attempt to match. It is public only for that call.
 */
public final class RegexSteps {
  private static final String MATCHER = "org/python/modules/sre/SRE_STATE";
  private static final String COUNTER = "stepsSinceCheck";
  private static final int STEPS_PER_CHECK = 1000;

  private RegexSteps() {}

  /** Returns the matcher's new count. */
  public static int count(int steps) {
    if (steps < STEPS_PER_CHECK) {
      return steps + 1;
    }
    TimeLimit.check();
    return 0;
  }

  /** Call once, before anything has loaded the matcher. */
  static void install() {
    try (InputStream original = SRE_REPEAT.class.getResourceAsStream("/" + MATCHER + ".class")) {
      ClassReader reader = new ClassReader(Objects.requireNonNull(original));
      ClassWriter writer = new ClassWriter(reader, 0);
      writer.visitField(Opcodes.ACC_PRIVATE, COUNTER, "I", null, null).visitEnd();
      reader.accept(new Counting(writer), 0);
      MethodHandles.privateLookupIn(SRE_REPEAT.class, MethodHandles.lookup())
          .defineClass(writer.toByteArray());
    } catch (IOException | IllegalAccessException e) {
      throw new IllegalStateException("cannot load Jython's regular expressions", e);
    }
  }

  private static final class Counting extends ClassVisitor {
    Counting(ClassWriter writer) {
      super(Opcodes.ASM9, writer);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
      if (!name.equals("SRE_MATCH")) {
        return method;
      }
      return new MethodVisitor(Opcodes.ASM9, method) {
        @Override
        public void visitCode() {
          super.visitCode();
          visitVarInsn(Opcodes.ALOAD, 0);
          visitInsn(Opcodes.DUP);
          visitFieldInsn(Opcodes.GETFIELD, MATCHER, COUNTER, "I");
          visitMethodInsn(
              Opcodes.INVOKESTATIC, Type.getInternalName(RegexSteps.class), "count", "(I)I", false);
          visitFieldInsn(Opcodes.PUTFIELD, MATCHER, COUNTER, "I");
        }
      };
    }
  }
}
