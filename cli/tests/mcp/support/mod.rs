mod mock_http;
mod peer;
mod project;

pub(crate) use mock_http::{MockHttp, Reply, Request, legacy};
pub(crate) use peer::{Peer, node, peer_path, python};
pub(crate) use project::{MOCK_SERVER, Project, wait_until};
