//! Finds a server's authorization server, and gets tokens from it without a person.

use rmcp::transport::auth::{
    AuthError, AuthorizationManager, ClientCredentialsConfig, CredentialStore,
    InMemoryCredentialStore, JwtSigningAlgorithm, OAuthClientConfig,
};
use sentinel_core::config::{Grant, OAuth};
use url::Url;

use super::store::Login;
use crate::mcp::error::Failure;
use crate::mcp::transport::root_cause;

/// A discovered authorization server, and the tokens that it has issued.
pub(super) struct Authority {
    pub manager: AuthorizationManager,
    pub tokens: InMemoryCredentialStore,
    pub token_endpoint: String,
    /// Whether it publishes metadata. If not, its endpoints are the defaults of revision 2025-03-26.
    pub is_published: bool,
    pub registers_clients: bool,
    pub takes_metadata_urls: bool,
}

impl Authority {
    pub(super) async fn discover(
        url: &Url,
        oauth: &OAuth,
        challenge: Option<&str>,
    ) -> Result<Self, Failure> {
        Self::try_discover(url, oauth, challenge)
            .await
            .map_err(|error| failure("could not find the authorization server", &error))
    }

    async fn try_discover(
        url: &Url,
        oauth: &OAuth,
        challenge: Option<&str>,
    ) -> Result<Self, AuthError> {
        // A public server may not steer us to a private address, unless the user names the issuer.
        let mut manager = match &oauth.issuer {
            None => AuthorizationManager::new(url.clone()).await?,
            Some(issuer) => {
                let mut manager =
                    AuthorizationManager::new_allowing_private_addresses(url.clone()).await?;
                manager.set_expected_issuer(issuer)?;
                manager
            }
        };
        let found = manager.resolve_metadata_from_challenge(challenge).await?;
        let tokens = InMemoryCredentialStore::new();
        manager.set_credential_store(tokens.clone());
        manager.set_metadata(found.metadata.clone());
        let metadata_urls =
            found.metadata.additional_fields.get("client_id_metadata_document_supported");
        Ok(Self {
            manager,
            tokens,
            is_published: found.source.is_discovered(),
            registers_clients: found.metadata.registration_endpoint.is_some(),
            takes_metadata_urls: metadata_urls.is_some_and(|supported| supported == true),
            token_endpoint: found.metadata.token_endpoint,
        })
    }
}

pub(super) fn failure(step: &str, error: &AuthError) -> Failure {
    let (message, cause) = (error.to_string(), root_cause(error));
    let cause = if message.contains(&cause) { String::new() } else { format!(" ({cause})") };
    Failure::new(format!("{step}: {message}{cause}"))
}

pub(super) fn needs_no_person(oauth: &OAuth) -> bool {
    match oauth.grant {
        Some(grant) => grant == Grant::ClientCredentials,
        None => oauth.client_secret.is_some() || oauth.private_key.is_some(),
    }
}

/// Runs on a thread of its own, as rmcp's exchange is not `Send`.
pub(super) async fn client_credentials(
    url: &Url,
    oauth: &OAuth,
    challenge: Option<&str>,
) -> Result<String, Failure> {
    let (url, oauth, challenge) = (url.clone(), oauth.clone(), challenge.map(str::to_owned));
    let exchange = tokio::task::spawn_blocking(move || {
        crate::runtime::block_on(exchange_client_credentials(&url, &oauth, challenge.as_deref()))
    });
    let outcome = exchange.await.map_err(|error| Failure::new(error.to_string()))?;
    outcome.map_err(|error| Failure::new(error.message()))?
}

async fn exchange_client_credentials(
    url: &Url,
    oauth: &OAuth,
    challenge: Option<&str>,
) -> Result<String, Failure> {
    let Authority { mut manager, .. } = Authority::discover(url, oauth, challenge).await?;
    let scopes = match &oauth.scopes[..] {
        [] => manager.select_initial_scopes(&[]).await,
        scopes => scopes.to_vec(),
    };
    let config = client_config(url, oauth, scopes)?;
    let exchange = async {
        manager.validate_client_credentials_metadata(&config)?;
        manager.configure_client_credentials(&config)?;
        manager.exchange_client_credentials(&config).await?;
        manager.get_access_token().await
    };
    exchange.await.map_err(|error| match error {
        AuthError::JwtSigningError(_) => failure("could not sign with \"privateKey\"", &error)
            .with_hint("It must be a PEM key that fits \"signingAlgorithm\" (RS256 by default)."),
        _ => failure("the client credentials were refused", &error)
            .with_hint("Check \"clientId\", the secret or key, and \"scopes\" under \"oauth\"."),
    })
}

fn client_config(
    url: &Url,
    oauth: &OAuth,
    mut scopes: Vec<String>,
) -> Result<ClientCredentialsConfig, Failure> {
    // This grant has no refresh tokens.
    scopes.retain(|scope| scope != "offline_access");
    let mut resource = url.clone();
    resource.set_query(None);
    let resource = Some(resource.into());
    match (oauth.client_id.clone(), oauth.client_secret.clone(), &oauth.private_key) {
        (Some(client_id), _, Some(key)) => Ok(ClientCredentialsConfig::PrivateKeyJwt {
            client_id,
            // CI secret stores often hold a key on one line.
            signing_key: key.replace("\\n", "\n").into_bytes(),
            signing_algorithm: signing_algorithm(oauth.signing_algorithm.as_deref())?,
            token_endpoint_audience: None,
            scopes,
            resource,
        }),
        (Some(client_id), Some(client_secret), None) => {
            Ok(ClientCredentialsConfig::ClientSecret { client_id, client_secret, scopes, resource })
        }
        _ => Err(Failure::new(
            "client credentials need \"clientId\" under \"oauth\", with \"clientSecret\" or \"privateKey\"",
        )),
    }
}

fn signing_algorithm(name: Option<&str>) -> Result<JwtSigningAlgorithm, Failure> {
    match name.unwrap_or("RS256").to_ascii_uppercase().as_str() {
        "RS256" => Ok(JwtSigningAlgorithm::RS256),
        "RS384" => Ok(JwtSigningAlgorithm::RS384),
        "RS512" => Ok(JwtSigningAlgorithm::RS512),
        "ES256" => Ok(JwtSigningAlgorithm::ES256),
        "ES384" => Ok(JwtSigningAlgorithm::ES384),
        other => Err(Failure::new(format!(
            "\"signingAlgorithm\" is {other}; expected RS256, RS384, RS512, ES256 or ES384"
        ))),
    }
}

/// `None` if only a new login can help. A login is never shown to another issuer than its own.
pub(super) async fn refresh(
    url: &Url,
    oauth: &OAuth,
    login: Login,
    challenge: Option<&str>,
) -> Result<Option<Login>, Failure> {
    let Authority { mut manager, tokens, .. } = Authority::discover(url, oauth, challenge).await?;
    let mut client = OAuthClientConfig::new(&login.credentials.client_id, url.as_str());
    client.client_secret = oauth.client_secret.clone().or(login.client_secret.clone());
    let exchange = async {
        tokens.save(login.credentials).await?;
        manager.configure_client(client)?;
        manager.refresh_token().await?;
        tokens.load().await
    };
    match exchange.await {
        Ok(issued) => Ok(issued.map(|credentials| Login { credentials, ..login })),
        Err(AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_)) => Ok(None),
        Err(error) => Err(failure("could not refresh the saved login", &error).with_hint(
            "If this lasts, run `sentinel logout` and `sentinel login` for the server.",
        )),
    }
}
