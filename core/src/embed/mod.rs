//! The pure functions that the Node.js and WebAssembly packages share.
