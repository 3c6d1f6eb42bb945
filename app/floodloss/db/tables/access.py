"""The installation itself, and who may use it."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    ForeignKey,
    Table,
    Text,
    true,
)
from sqlalchemy.dialects.postgresql import JSON

from floodloss.db.tables.base import created_at, identity, metadata, one_of, owned_by, required

installation = Table(
    "installation",
    metadata,
    Column("single", Boolean, primary_key=True, server_default=true()),
    required("fingerprint", Text),
    Column("reader_role", Text),
    Column("reader_password", Text),
    CheckConstraint("single", name="there_is_one_row"),
)

# A link is a token that works once, to start a session. A session is one that a browser holds.
tokens = Table(
    "tokens",
    metadata,
    identity(),
    required("sha256", Text, unique=True),
    required("kind", Text),
    required("role", Text),
    Column("label", Text),
    Column("parent_id", BigInteger, ForeignKey("tokens.id", ondelete="CASCADE")),
    created_at(),
    Column("expires_at", DateTime(timezone=True)),
    Column("revoked_at", DateTime(timezone=True)),
    one_of("kind", "token", "link", "session"),
    one_of("role", "admin", "reader"),
    CheckConstraint("(kind = 'token') = (expires_at IS NULL)", name="browsers_tokens_expire"),
)

# The answers to requests that had an Idempotency-Key, for when they are sent again.
submissions = Table(
    "submissions",
    metadata,
    owned_by("token_id", "tokens.id", primary_key=True),
    Column("key", Text, primary_key=True),
    required("fingerprint", Text),
    Column("answer", JSON),
    created_at(),
)

# People's own database logins. After a move to another server, the name may be a stranger's.
logins = Table(
    "logins",
    metadata,
    Column("name", Text, primary_key=True),
    required("role_oid", BigInteger),
    created_at(),
)
