//! Which commands talk to other machines, and to which.

use std::net::{Ipv4Addr, Ipv6Addr};

use crate::shell::command::{Command, Effect};
use crate::shell::programs::Verb;
use crate::shell::word::SESSION;

/// Whether what it prints or saves comes from another machine.
pub fn is_client(command: &Command) -> bool {
    let is_transfer = |it| command.chosen(it).iter().any(|word| is_remote_path(&word.text));
    command.does(Verb::Network) || command.does(Verb::Socket) || command.traits(Verb::Transfers).any(is_transfer)
}

/// `host:path`, or a URL.
pub fn is_remote_path(text: &str) -> bool {
    text.split_once(':').is_some_and(|(host, _)| !host.is_empty() && !host.contains('/'))
}

pub fn note_network(command: &mut Command) {
    if !is_client(command) {
        return;
    }
    command.add_effect(Effect::Network);
    let starts_shell = |address: &str| {
        let program = ["exec:", "system:", "shell"].iter().find_map(|kind| address.strip_prefix(kind));
        program.and_then(|it| it.split([',', ' ']).next()).is_some_and(|name| name.is_empty() || name.ends_with("sh"))
    };
    let is_socat = command.detail(Verb::Grammar) == Some("socat");
    if command.does(Verb::ServesShell)
        || is_socat && command.args.iter().any(|arg| starts_shell(&arg.text.to_lowercase()))
        || command.does(Verb::Socket) && command.input.as_ref().is_some_and(|input| input.text.contains(SESSION))
    {
        command.add_effect(Effect::SocketShell);
    }
}

impl Command {
    /// In lower case, and with addresses in their usual form however they were written.
    pub fn hosts(&self) -> Vec<String> {
        let socket = |text: &str| text.strip_prefix("/dev/tcp/").or(text.strip_prefix("/dev/udp/")).map(host);
        let is_client = self.has_effect(Effect::Network) && is_client(self);
        let addresses = self.operands().chain(self.values_for("url")).filter(|_| is_client).chain(&self.requests);
        // A bare word is more often a file, a method or a port.
        let named = addresses
            .filter(|word| {
                word.text.contains(['.', ':', '/']) || word.text.len() > 7 && numeric_address(&word.text).is_some()
            })
            .map(|word| host(&word.text));
        named
            .chain(self.redirects.iter().filter_map(|redirect| socket(&redirect.target.text)))
            .filter(|host| !host.is_empty())
            .collect()
    }
}

fn host(address: &str) -> String {
    let address = address.to_lowercase();
    let scheme = address.split_once("://").or(address.split_once(':').filter(|(kind, _)| kind.starts_with("tcp")));
    let authority = scheme.map_or(&*address, |(_, rest)| rest).split(['/', '?', '#']).next().unwrap_or_default();
    let place = authority.rsplit('@').next().unwrap_or_default();
    let name =
        place.strip_prefix('[').map_or(place.split(':').next(), |rest| rest.split(']').next()).unwrap_or_default();
    match name.parse::<Ipv6Addr>() {
        Ok(address) => address.to_canonical().to_string(),
        Err(_) => {
            numeric_address(name).map_or_else(|| name.trim_end_matches('.').to_owned(), |address| address.to_string())
        }
    }
}

/// Reads what `inet_aton` does: one to four numbers in any base, the last of which fills the rest.
fn numeric_address(name: &str) -> Option<Ipv4Addr> {
    let number = |part: &str| match part.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => u32::from_str_radix(part, if part.starts_with('0') { 8 } else { 10 }).ok(),
    };
    let numbers: Vec<u32> = name.split('.').map(number).collect::<Option<_>>()?;
    let (last, leading) = numbers.split_last().filter(|(_, leading)| leading.len() < 4)?;
    Some(leading.iter().zip([24, 16, 8]).fold(*last, |address, (part, shift)| address | part << shift).into())
}
