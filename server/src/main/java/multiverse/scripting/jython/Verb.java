package multiverse.scripting.jython;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method callable from scripts under its own name. The object that gets the verb is the
 * first parameter of a static method, or else {@code this}. One more parameter may follow: the
 * {@link Arguments}, or a single value that scripts pass by position. {@link Verbs} lists the
 * classes that are searched for such methods.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Verb {
  /** The names of the {@link Arguments}, in order. */
  String[] value() default {};

  /** True if keyword arguments are the script's own data, for {@link Arguments#data}. */
  boolean data() default false;

  /** True if only a script's top-level code may call it. */
  boolean declares() default false;

  /** True if a hook may call it on another entity too, which then runs it wherever it is. */
  boolean relayed() default false;

  /**
   * True if a relayed verb is to get an entity among its arguments as an OID, and not as a point.
   */
  boolean byOid() default false;

  /** True if it reads an attribute of that name. With one more parameter, it sets that instead. */
  boolean attribute() default false;
}
