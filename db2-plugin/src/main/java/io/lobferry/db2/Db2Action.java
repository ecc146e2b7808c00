package io.lobferry.db2;

import io.cdap.cdap.api.annotation.Description;
import io.cdap.cdap.api.annotation.Macro;
import io.cdap.cdap.api.annotation.Name;
import io.cdap.cdap.api.annotation.Plugin;
import io.cdap.cdap.api.plugin.PluginConfig;
import io.cdap.cdap.etl.api.PipelineConfigurer;
import io.cdap.cdap.etl.api.action.Action;
import io.cdap.cdap.etl.api.action.ActionContext;
import io.lobferry.database.cdap.DatabaseConnectionConfig.Reachable;
import io.lobferry.database.cdap.Validation;
import io.lobferry.database.config.Setting;
import io.lobferry.database.script.ScriptRunner;
import java.util.Objects;
import javax.annotation.Nullable;

/** The Db2 action. CDAP does not run actions in a preview. */
@Plugin(type = Action.PLUGIN_TYPE)
@Name(Db2Connector.NAME)
@Description("Runs statements or a procedure on Db2, and can turn a result into arguments.")
public final class Db2Action extends Action {
  private static final String QUERY = "query";
  private static final String ARGUMENT_NAMES = "argumentNames";

  private final Config config;

  public Db2Action(Config config) {
    this.config = config;
  }

  @Override
  public void configurePipeline(PipelineConfigurer configurer) {
    Validation.configuring(config, configurer, validation -> configure(configurer, validation));
  }

  private void configure(PipelineConfigurer configurer, Validation validation) {
    validation.check(config::script, QUERY);
    if (config.connection != null) {
      config.connection.configure(configurer, validation);
    }
    validation.finish();
  }

  @Override
  public void run(ActionContext context) {
    Validation validation = new Validation(config, context.getFailureCollector());
    Reachable database = Objects.requireNonNull(config.connection).load(context, validation);
    config.script().run(database.endpoint, database.drivers).forEach(context.getArguments()::set);
  }

  /** A connection, and what to run on it. */
  public static final class Config extends PluginConfig {
    private static final long serialVersionUID = 1L;

    @Name("useConnection")
    @Description(Db2ConnectionConfig.USE_CONNECTION_HELP)
    @Nullable
    String useConnection;

    @Name("connection")
    @Description(Db2ConnectionConfig.CONNECTION_HELP)
    @Macro
    @Nullable
    private Db2ConnectionConfig connection;

    @Name(QUERY)
    @Description(
        "One or more statements with semicolons between them, or a CALL. They run in one"
            + " transaction.")
    @Macro
    @Nullable
    private String query;

    @Name(ARGUMENT_NAMES)
    @Description(
        "Runtime arguments to set from the first row of the last result: one name for each"
            + " column, in order, with commas between them.")
    @Macro
    @Nullable
    private String argumentNames;

    ScriptRunner script() {
      return new ScriptRunner(Setting.of(QUERY, query), Setting.of(ARGUMENT_NAMES, argumentNames));
    }
  }
}
