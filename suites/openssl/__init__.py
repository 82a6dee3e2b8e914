"""openssl speed: throughput of digests and ciphers."""

from wizard.api import Conventions, Source, Suite

from .parse import MARKS, parse
from .steps import ALGORITHMS, DEFAULT_CFLAGS, PROCESSES, SECONDS, SIZES, build, measure, needs

_NOTES = """\
Each step is `openssl speed -elapsed -evp ALGORITHM`. A metric is named after its algorithm in lower case, has
the labels `size` and `processes`, and is in kB/s of 1000 bytes. Time is wall-clock time; by hand, without
`-elapsed`, OpenSSL divides by user CPU time, which hides load and work done in the kernel. One process is
pinned to the fastest of the chosen CPUs. A size that a cipher cannot take is refused, and calls that fail are
not scored.

A source build is configured with `no-shared no-tests` and run where it was built. Nothing is installed, and
the system's libcrypto is not loaded. The recipe is tested with Debian's source of 3.0; the pinned archive's
hash comes from Buildroot. In 3.0 the riscv64 target has no assembly. A variant's `env` can switch CPU
extensions off, through `OPENSSL_ia32cap`, `OPENSSL_armcap` or `OPENSSL_riscvcap`. Such a mask in
benchwiz's own environment is removed.

**Compare only identical versions.** From 3.0.16 and 3.4.1 on, `speed` sets up a key and an IV for every GCM,
CCM, OCB and SIV block. At 16 bytes that can lower the figure fourfold, with no change to the cipher.

| In an imported log | Gives |
|---|---|
| Public-key tables, also with `-mr` | `rsa2048_sign`, `ecdsa_nistp256_verify` and so on, per second |
| `-multi`, `-decrypt` and `-engine` | The labels `processes`, `direction` and `engine` |
| A capability mask | The label `mask` |
| CPU time under 90% of the time asked for | Figures that are not comparable |
| No version | GCM, CCM, OCB and SIV under 8 KiB are not comparable |
"""

SUITE = Suite(
    name="openssl",
    summary="Digest and cipher throughput by block size",
    sources=(
        Source("installed", "the system's openssl", programs=("openssl",), packages={"*": "openssl"}),
        Source(
            "distro",
            "the distribution's OpenSSL source",
            licence="Apache-2.0",
            package="openssl",
            size_bytes=15_300_000,
            build_bytes=100_000_000,
            rpm_packages=("openssl-3", "openssl"),
        ),
        Source(
            "upstream",
            "OpenSSL's release archive",
            "3.5.6",
            "Apache-2.0",
            urls=("https://github.com/openssl/openssl/releases/download/openssl-3.5.6/openssl-3.5.6.tar.gz",),
            size_bytes=53_000_000,
            build_bytes=200_000_000,
            sha256="deae7c80cba99c4b4f940ecadb3c3338b13cb77418409238e57d7f31f2a3b736",
            tried=False,
        ),
    ),
    questions=(ALGORITHMS, SIZES, SECONDS, PROCESSES),
    needs=needs,
    build=build,
    measure=measure,
    parse=parse,
    marks=MARKS,
    default_cflags=DEFAULT_CFLAGS,
    version_bound=True,
    notes=_NOTES,
    conventions=Conventions(
        headline=["sha256", "aes-128-gcm", "chacha20"],
        title="OpenSSL",
        measures="How much data the processor hashes or encrypts in a second. Small blocks show the cost of "
        "a call, and large ones that of the algorithm.",
        names={
            "{algorithm}_sign": "{algorithm} signing",
            "{algorithm}_verify": "{algorithm} verifying",
            "{algorithm}_encrypt": "{algorithm} encrypting",
            "{algorithm}_decrypt": "{algorithm} decrypting",
        },
        labels={
            "processes=1": "1 process",
            "processes": "{value} processes",
            "direction=decrypt": "decrypting",
            "engine": "engine {value}",
            "mask": "capability mask {value}",
            "version": "version {value}",
        },
    ),
)
