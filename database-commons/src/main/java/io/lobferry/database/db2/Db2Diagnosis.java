package io.lobferry.database.db2;

import io.lobferry.database.connect.Diagnosis;
import io.lobferry.database.connect.SqlErrors;
import java.sql.SQLException;

/** What Db2's usual failures ask of the user. */
final class Db2Diagnosis implements Diagnosis {
  private static final long serialVersionUID = 1L;

  @Override
  public Advice adviceFor(SQLException error) {
    switch (error.getErrorCode()) {
      case -4214:
      case -30082:
        return new Advice(
            Db2Endpoint.PASSWORD, "Check the user and the password, and that neither has expired.");
      case -4499:
      case -4222:
      case -30081:
        return SqlErrors.stateOf(error).equals("08004")
            ? new Advice(
                Db2Endpoint.DATABASE,
                "Check the database's name. On z/OS it is the location name, in capitals.")
            : new Advice(
                Db2Endpoint.HOST, "Check host and port, and that Db2 is up and can be reached.");
      case -4230:
        return new Advice(
            Db2Endpoint.JDBC_PLUGIN_NAME,
            "This server needs a Db2 Connect licence. Add db2jcc_license_cisuz.jar to the driver's"
                + " jar under lib/ and upload it again, or activate the licence on the server.");
      case -805:
        return remedy("The driver's packages are not bound. Run DB2Binder against this database.");
      case -204:
        return remedy("Check the name. Db2 reads an unquoted name as upper case.");
      case -551:
        return remedy("Grant the user that privilege.");
      case -911:
      case -913:
        return remedy("Another application holds a lock. Run again when it has committed.");
      case -964:
        return remedy("The transaction log is full. Do less in one run, or enlarge the log.");
      case -4220:
        return remedy(
            "The stored bytes are not valid in the column's code page. Select HEX(column) to see"
                + " them, then correct them or cast the column to FOR BIT DATA.");
      default:
        return Advice.NONE;
    }
  }

  private static Advice remedy(String remedy) {
    return new Advice(null, remedy);
  }
}
