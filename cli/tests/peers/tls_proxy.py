"""tls_proxy.py PORT FOLDER: puts TLS before a loopback port, under a new authority in FOLDER/ca.pem.

It prints its own port, and ends when stdin does.
"""

import asyncio
import ipaddress
import ssl
import sys
from datetime import datetime, timedelta, timezone
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

KEY = ec.generate_private_key(ec.SECP256R1())
AUTHORITY = "CN=Test authority"


def certificate(subject: str, extension: x509.ExtensionType) -> bytes:
    now = datetime.now(timezone.utc)
    builder = x509.CertificateBuilder(
        issuer_name=x509.Name.from_rfc4514_string(AUTHORITY),
        subject_name=x509.Name.from_rfc4514_string(subject),
        public_key=KEY.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - timedelta(days=1),
        not_valid_after=now + timedelta(days=1),
    )
    signed = builder.add_extension(extension, critical=False).sign(KEY, hashes.SHA256())
    return signed.public_bytes(Encoding.PEM)


def tls_context(folder: Path) -> ssl.SSLContext:
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    key = KEY.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / "ca.pem").write_bytes(certificate(AUTHORITY, x509.BasicConstraints(True, None)))
    (folder / "server.pem").write_bytes(key + certificate("CN=Test server", address))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem")
    return context


async def copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while chunk := await reader.read(65536):
        writer.write(chunk)
    writer.close()


async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    back_reader, back_writer = await asyncio.open_connection("127.0.0.1", int(sys.argv[1]))
    await asyncio.gather(copy(reader, back_writer), copy(back_reader, writer), return_exceptions=True)


async def main() -> None:
    server = await asyncio.start_server(relay, "127.0.0.1", 0, ssl=tls_context(Path(sys.argv[2])))
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)


asyncio.run(main())
