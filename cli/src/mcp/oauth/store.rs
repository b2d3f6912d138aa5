//! Saved logins: a file each, outside the project, that only the user can read.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use etcetera::BaseStrategy;
use rmcp::transport::auth::StoredCredentials;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::mcp::destination::Remote;
use crate::mcp::error::Failure;
use crate::mcp::secrets::Secrets;

/// A token this close to its end could run out on the way.
const EXPIRY_MARGIN_SECONDS: u64 = 10;
const LOCK_RETRY: Duration = Duration::from_millis(50);

#[derive(Serialize, Deserialize)]
pub(super) struct Login {
    /// What dynamic registration issued. A configured secret is not saved.
    pub client_secret: Option<String>,
    pub credentials: StoredCredentials,
}

impl Login {
    fn token_field(&self, name: &str) -> Value {
        serde_json::to_value(&self.credentials.token_response).unwrap_or_default()[name].clone()
    }

    pub(super) fn access_token(&self) -> Option<String> {
        self.token_field("access_token").as_str().map(str::to_owned)
    }

    pub(super) fn has_expired(&self) -> bool {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let times = self.credentials.token_received_at.zip(self.token_field("expires_in").as_u64());
        times.is_some_and(|(start, life)| start.saturating_add(life) < now + EXPIRY_MARGIN_SECONDS)
    }

    fn teach(&self, secrets: &Secrets) {
        let tokens = ["access_token", "refresh_token"].map(|name| self.token_field(name));
        let all = tokens.iter().filter_map(Value::as_str).chain(self.client_secret.as_deref());
        all.for_each(|secret| secrets.add_credential(secret));
    }
}

/// The place of one login.
pub(super) struct Store {
    folder: PathBuf,
    pub path: PathBuf,
}

impl Store {
    /// A login belongs to a URL, client and scopes, never to a name that any config could claim.
    pub(super) fn of(remote: &Remote) -> Result<Self, Failure> {
        let base = etcetera::choose_base_strategy()
            .map_err(|_| Failure::new("there is no home folder to keep logins in; set HOME"))?;
        let oauth = remote.oauth.clone().unwrap_or_default();
        let key = json!([remote.url.as_str(), oauth.client_id, oauth.scopes]).to_string();
        let name: String = Sha256::digest(key)[..16].iter().map(|it| format!("{it:02x}")).collect();
        let folder = base.config_dir().join("mcp-sentinel").join("logins");
        Ok(Self { path: folder.join(name).with_extension("json"), folder })
    }

    pub(super) fn load(&self, secrets: &Secrets) -> Result<Option<Login>, Failure> {
        // A home folder that cannot even be searched, as in some containers, holds no login.
        if !self.path.exists() {
            return Ok(None);
        }
        let bytes = fs::read(&self.path).map_err(|error| self.failure("read", &error))?;
        let login: Login = serde_json::from_slice(&bytes).map_err(|_| {
            Failure::new(format!("the saved login in {} is damaged", self.path.display()))
                .with_hint("Run `sentinel logout` for the server, and log in again.")
        })?;
        login.teach(secrets);
        Ok(Some(login))
    }

    pub(super) fn save(&self, login: &Login, secrets: &Secrets) -> Result<(), Failure> {
        login.teach(secrets);
        let write = || -> io::Result<()> {
            create_private_folder(&self.folder)?;
            // A temporary file is private from the start.
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(&serde_json::to_vec_pretty(login)?)?;
            file.as_file().sync_all()?;
            file.persist(&self.path)?;
            Ok(())
        };
        write().map_err(|error| self.failure("write", &error))
    }

    /// Says whether there was a login.
    pub(super) fn remove(&self) -> Result<bool, Failure> {
        let _ = fs::remove_file(self.path.with_extension("lock"));
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            outcome => outcome.map(|()| true).map_err(|error| self.failure("remove", &error)),
        }
    }

    /// Keeps other tasks and processes out until the file is dropped.
    pub(super) async fn lock(&self) -> Result<File, Failure> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // Windows cannot lock a file that is open only for appending.
        let file =
            options.create(true).append(true).read(true).open(self.path.with_extension("lock"));
        let file = file.map_err(|error| self.failure("lock", &error))?;
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            tokio::time::sleep(LOCK_RETRY).await;
        }
        Ok(file)
    }

    fn failure(&self, action: &str, error: &io::Error) -> Failure {
        Failure::new(format!("cannot {action} the saved login {}: {error}", self.path.display()))
    }
}

fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
