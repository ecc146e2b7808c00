package io.lobferry.lob;

import io.cdap.cdap.api.annotation.Description;
import io.cdap.cdap.api.annotation.Macro;
import io.cdap.cdap.api.annotation.Name;
import io.cdap.cdap.api.plugin.PluginConfig;
import io.lobferry.azure.StorageException;
import io.lobferry.azure.store.Container;
import io.lobferry.azure.store.Credential;
import io.lobferry.azure.store.Location;
import io.lobferry.database.config.Setting;
import io.lobferry.lob.task.Blame;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The properties of a container: the AzureStorage connector's config, and a nested one. */
public final class StorageConfig extends PluginConfig {
  private static final long serialVersionUID = 1L;

  static final String LOCATION = "location";
  static final String STORAGE_AUTHENTICATION = "storageAuthentication";
  static final String ACCOUNT_KEY = "accountKey";
  static final String SAS_TOKEN = "sasToken";
  static final String CONNECTION_STRING = "connectionString";
  static final String TENANT_ID = "tenantId";
  static final String CLIENT_ID = "clientId";
  static final String CLIENT_SECRET = "clientSecret";
  static final String ALLOW_HTTP = "allowHttp";

  @Name(LOCATION)
  @Description(
      "The container and an optional folder, as "
          + "https://ACCOUNT.blob.core.windows.net/CONTAINER/FOLDER or "
          + "abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/FOLDER. The container must exist.")
  @Macro
  @Nullable
  private String location;

  @Name(STORAGE_AUTHENTICATION)
  @Description(
      "How to sign in: account-key, sas, connection-string, service-principal or "
          + "managed-identity. If it is empty, the secret that is filled in decides.")
  @Macro
  @Nullable
  private String storageAuthentication;

  @Name(ACCOUNT_KEY)
  @Description("For account-key: one of the storage account's access keys. Prefer a secure macro.")
  @Macro
  @Nullable
  private String accountKey;

  @Name(SAS_TOKEN)
  @Description(
      "For sas: a token that may read, create and write blobs. If it is empty, the one at "
          + "the end of the location is used.")
  @Macro
  @Nullable
  private String sasToken;

  @Name(CONNECTION_STRING)
  @Description(
      "For connection-string: a string with an account key or a SAS. The address still "
          + "comes from the location.")
  @Macro
  @Nullable
  private String connectionString;

  @Name(TENANT_ID)
  @Description("For service-principal: the directory (tenant) ID.")
  @Macro
  @Nullable
  private String tenantId;

  @Name(CLIENT_ID)
  @Description(
      "For service-principal: the application (client) ID. For managed-identity: the client"
          + " ID of a user-assigned identity, or empty for the system-assigned one.")
  @Macro
  @Nullable
  private String clientId;

  @Name(CLIENT_SECRET)
  @Description("For service-principal: the secret's value, not its ID.")
  @Macro
  @Nullable
  private String clientSecret;

  @Name(ALLOW_HTTP)
  @Description(
      "Whether an unencrypted http:// location may be on another machine. False by default.")
  @Macro
  @Nullable
  private String allowHttp;

  private enum Authentication {
    ACCOUNT_KEY,
    SAS,
    CONNECTION_STRING,
    SERVICE_PRINCIPAL,
    MANAGED_IDENTITY
  }

  /** Whether no property is a macro still to be filled in. */
  boolean isKnown() {
    return Stream.of(
            LOCATION,
            STORAGE_AUTHENTICATION,
            ACCOUNT_KEY,
            SAS_TOKEN,
            CONNECTION_STRING,
            TENANT_ID,
            CLIENT_ID,
            CLIENT_SECRET,
            ALLOW_HTTP)
        .noneMatch(this::containsMacro);
  }

  Container container() {
    String url = Setting.of(LOCATION, location).required("Enter the container's URL.");
    boolean http = Setting.of(ALLOW_HTTP, allowHttp).flag(false);
    return new Container(
        Blame.on(LOCATION, () -> Location.parse(url, http)),
        Blame.on(credentialProperty(), this::credential));
  }

  /** Signs in and looks for the container. It writes nothing. */
  void test() {
    try {
      container().check();
    } catch (StorageException e) {
      throw Blame.of(e.isAboutCredential() ? credentialProperty() : LOCATION, e);
    }
  }

  private Credential credential() {
    switch (authentication()) {
      case ACCOUNT_KEY:
        return Credential.accountKey(
            Setting.of(ACCOUNT_KEY, accountKey)
                .required("Enter the key, or choose another " + STORAGE_AUTHENTICATION + "."));
      case SAS:
        return Credential.sas(sas().required("Enter the token."));
      case CONNECTION_STRING:
        return Credential.connectionString(
            Setting.of(CONNECTION_STRING, connectionString).required("Enter the string."));
      case SERVICE_PRINCIPAL:
        return Credential.servicePrincipal(
            Setting.of(TENANT_ID, tenantId).required("Enter the directory (tenant) ID."),
            Setting.of(CLIENT_ID, clientId).required("Enter the application (client) ID."),
            Setting.of(CLIENT_SECRET, clientSecret).required("Enter the secret's value."));
      default:
        Setting identity = Setting.of(CLIENT_ID, clientId);
        return Credential.managedIdentity(identity.isSet() ? identity.orElse("") : null);
    }
  }

  private String credentialProperty() {
    switch (authentication()) {
      case ACCOUNT_KEY:
        return ACCOUNT_KEY;
      case SAS:
        return SAS_TOKEN;
      case CONNECTION_STRING:
        return CONNECTION_STRING;
      default:
        return STORAGE_AUTHENTICATION;
    }
  }

  private Authentication authentication() {
    return Setting.of(STORAGE_AUTHENTICATION, storageAuthentication).choice(implied());
  }

  /** Never a managed identity: asking for one is a request to this machine's metadata service. */
  private Authentication implied() {
    if (Setting.of(ACCOUNT_KEY, accountKey).isSet()) {
      return Authentication.ACCOUNT_KEY;
    }
    if (Setting.of(CONNECTION_STRING, connectionString).isSet()) {
      return Authentication.CONNECTION_STRING;
    }
    if (Setting.of(CLIENT_SECRET, clientSecret).isSet()) {
      return Authentication.SERVICE_PRINCIPAL;
    }
    return sas().isSet() ? Authentication.SAS : Authentication.ACCOUNT_KEY;
  }

  private Setting sas() {
    String pasted = location != null && location.contains("?") ? location : "";
    return Setting.of(SAS_TOKEN, Setting.of(SAS_TOKEN, sasToken).orElse(pasted));
  }
}
