package multiverse.metrics;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a field or a getter an attribute of the MBean that {@link MBeans#register} makes of its
 * object. The attribute has the member's name, so {@code ticketCount} and {@code getTicketCount}
 * both give {@code TicketCount}, and renaming the member changes what operators see.
 *
 * <p>The value is a number, a boolean, a {@code LongAdder}, an {@code AtomicLong}, an {@code
 * AtomicInteger}, or a {@code Map<String, Long>} or its supplier. It is read on any thread.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface Metric {}
