package io.varve.spark.job;

import io.varve.VarveException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/** Varve's own values as bytes, on their way between the driver and its tasks. */
public final class JavaSerialization {
  private JavaSerialization() {}

  public static byte[] of(Serializable value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw VarveException.bug("cannot serialize a " + value.getClass(), e);
    }
    return bytes.toByteArray();
  }

  /** A library's method would look for the classes with its own loader, which lacks Varve's jar. */
  public static <T> T open(byte[] parcel, Class<T> type) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(parcel))) {
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw VarveException.bug("cannot deserialize a " + type, e);
    }
  }
}
