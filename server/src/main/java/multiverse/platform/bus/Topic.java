package multiverse.platform.bus;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;

/** A subject on the bus, and the one type of message that it carries. Never made of users' text. */
public record Topic<M extends MessageLite>(String subject, Parser<M> parser) {}
