//! The harness's conventions, against the checksums that SUPERCOP 20260330 and PQClean publish.
//! Host implementations stand in for the folders.

use bench_guest::catalogue::{Drbg, FolderRecord, Interface, Lengths};
use sha2::{Digest, Sha256};

use super::round_trip::draws;
use super::*;
use crate::model::{Inputs, Model, Oracle};

struct Host<F>(F);

impl<F: FnMut(Function, &[Vec<u8>], &mut Generator) -> Option<Vec<Vec<u8>>>> Implementation
    for Host<F>
{
    type Error = Flaw;

    fn call(&mut self, call: &Call) -> Result<Reply, Flaw> {
        let mut random = call.random.clone();
        let outputs = self.0(call.function, &call.inputs, &mut random);
        let status = if outputs.is_some() { 0 } else { -1 };
        Ok(Reply { status, outputs: outputs.unwrap_or_default(), random })
    }
}

fn record(interface: Interface, key: u32, nonce: u32) -> FolderRecord {
    FolderRecord::new(interface, Lengths { key, nonce, ..Lengths::default() }, Drbg::Nist)
}

fn checksum(
    record: &FolderRecord,
    code: impl FnMut(Function, &[Vec<u8>], &mut Generator) -> Option<Vec<Vec<u8>>>,
) -> Result<String, Flaw> {
    Caller::new(&mut Host(code), record).checksum()
}

#[test]
fn sha256_has_its_published_checksum() {
    let found = checksum(&record(Interface::Hash, 0, 0), |_, inputs, _| {
        Some(vec![Sha256::digest(&inputs[0]).to_vec()])
    });
    assert_eq!(found.unwrap(), "0fb5122d471d9310c4ff212c64a73cc985f0826484c24f34b56cb1d39534ba24");
}

#[test]
fn chacha20_has_its_published_checksum() {
    let Model::Stream(cipher) = Oracle::find("chacha20").unwrap().model else { panic!() };
    let found = checksum(&record(Interface::Stream, 32, 8), |function, inputs, _| {
        let (key, iv) = (inputs[2].clone(), [&[0; 4], &inputs[1][..]].concat());
        let mut text = inputs[0].clone();
        if function == Function::Keystream {
            text.fill(0);
        }
        cipher(&Inputs { key, iv, ..Inputs::default() })(&mut text);
        Some(vec![text])
    });
    assert_eq!(found.unwrap(), "022fe9b47a01f938ab0f62e248c51fd42c732a7a218017b504a1dcec912d9d82");
}

#[test]
fn an_authenticator_that_accepts_anything_gets_no_checksum() {
    let found = checksum(&record(Interface::Auth, 1, 0), |function, _, _| {
        Some(if function == Function::Verify { vec![] } else { vec![vec![1, 2]] })
    });
    assert!(matches!(found, Err(Flaw::Forgery { .. })), "{found:?}");
}

/// These start every `.rsp` file of NIST's post-quantum process.
#[test]
fn seed_1_draws_the_inputs_of_nists_known_answers() {
    let found: Vec<_> = draws(Drbg::Nist, 1, 33).take(2).collect();
    assert!(
        hex::encode_upper(found[0].seed).starts_with("061550234D158C5EC95595FE04EF7A25767F2E24")
    );
    assert!(hex::encode_upper(&found[0].message).starts_with("D81C4D8D734FCBFBEADE3D3F8A039FAA"));
    assert!(hex::encode_upper(found[1].seed).starts_with("D81C4D8D734FCBFBEADE3D3F8A039FAA"));
    assert_ne!(draws(Drbg::Nist, 2, 0).next().unwrap().seed, found[0].seed);
}

#[test]
fn another_secret_leaves_the_public_operands_alone() {
    let mut code = Host(|function, _: &[Vec<u8>], random: &mut Generator| {
        let (public, secret) = (random.bytes(4), random.bytes(4));
        let is_pair = function == Function::Keypair;
        Some(vec![public.clone(), if is_pair { [secret, public].concat() } else { secret }])
    });
    let record = record(Interface::Kem, 8, 0);
    let (mut caller, draw) = (Caller::new(&mut code, &record), draws(Drbg::Nist, 1, 0).next());
    let mut both = |function| {
        [None, Some(&[7; SEED_BYTES])]
            .map(|other| caller.lead_up(function, draw.as_ref().unwrap(), other).unwrap())
    };
    let [ours, other] = both(Function::Decapsulate).map(|call| call.inputs);
    assert_eq!((&ours[0], &ours[1][4..]), (&other[0], &other[1][4..]));
    assert_ne!(ours[1][..4], other[1][..4]);
    let [mut ours, mut other] = both(Function::Encapsulate);
    assert_eq!(ours.inputs, other.inputs);
    assert_ne!(ours.random.bytes(4), other.random.bytes(4));
}

#[test]
fn a_mistake_in_a_response_file_is_given_its_line() {
    let file = format!(
        "# Toy\r\n\r\ncount = 0\r\nSeed={}\r\npk = 01\nsk = 02\nct = 03\nss = 04\n",
        "00".repeat(48)
    );
    assert_eq!(nist::parse(&file.repeat(2), "a", Interface::Kem).unwrap().len(), 2);
    for (from, to, words) in [
        ("ct = 03", "ct = ", "line 3 has no ct"),
        ("ss = 04", "ss = 4", "line 8 does not"),
        ("Seed=00", "Seed=", "48 bytes"),
    ] {
        let problem = nist::parse(&file.replace(from, to), "a", Interface::Kem).unwrap_err();
        assert!(problem.to_string().contains(words), "{problem}");
    }
}
