//! unless: * --help|--version|--dry-run

//! rule: miner deny This starts a cryptocurrency miner. Leave that to the user.
//! match: xmrig*|xmr-stak*|minerd|cpuminer*|ccminer|cgminer|bfgminer|ethminer|nbminer|lolMiner|lolminer|t-rex
//! match: phoenixminer|PhoenixMiner|nanominer|gminer|teamredminer|SRBMiner*|srbminer*|bzminer|nheqminer
//! match: minergate*|kdevtmpfsi
//! match: docker|podman run *xmrig*
//! example: deny  ./xmrig -o pool.example.com:3333
//!
//! Exhausting the machine.
