package io.lobferry.database.config;

import io.lobferry.database.LobferryException;

/** A failure that the user fixes by changing one property, which Studio then highlights. */
public final class PropertyException extends LobferryException {
  private static final long serialVersionUID = 1L;

  private final String property;
  private final String problem;
  private final String remedy;

  /** Both texts are whole sentences. */
  public PropertyException(String property, String problem, String remedy) {
    super("Property '" + property + "': " + problem + " " + remedy);
    this.property = property;
    this.problem = problem;
    this.remedy = remedy;
  }

  public String property() {
    return property;
  }

  public String problem() {
    return problem;
  }

  public String remedy() {
    return remedy;
  }
}
