//! Why inputs are refused.

/// Why an operation cannot be done with these options or operands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OperandError {
    #[error("the modulus must be 2 or more")]
    ModulusTooSmall,
    #[error("Montgomery's method needs an odd modulus")]
    EvenModulus,
    #[error("a has no inverse, as it shares a factor with the modulus")]
    NoInverse,

    #[error("bits must be a multiple of 32, such as {below} or {}", below + 32)]
    KeySize { below: u32 },
    #[error("the message must be less than the modulus")]
    MessageExceedsModulus,
    #[error("a public key is an odd n of {bits} bits, and an e above 0")]
    BadPublicKey { bits: usize },
    #[error("n must have {bits} bits, and be the product of primes p and q")]
    BadFactors { bits: usize },
    #[error("after n, d, p and q must come d mod p-1, d mod q-1, 1/q mod p and 1/p mod q")]
    BadCrtParameters,
    #[error("block-bits must be less than bits, which is {bits}")]
    BlockTooWide { bits: u32 },
    #[error(
        "every block grows to the size of the modulus, so the heap holds the ciphertext of \
         {longest} bytes at most; lower message-bytes or bits, or raise block-bits"
    )]
    CiphertextExceedsHeap { longest: usize },

    #[error("a digest has {bits} bits, so its first byte must be 0")]
    DigestTooLong { bits: u32 },
    #[error("a key or nonce must be above 0 and below the curve's order")]
    ScalarOutOfRange,
    #[error("the key, and the r and s that it gives, must be above 0 and below the order")]
    SignatureOutOfRange,
    #[error("the public key is not on the curve")]
    NotOnCurve,

    #[error("the encapsulation key has a coefficient of 3,329 or more")]
    UnreducedCoefficient,
    #[error("the encapsulation key is not valid, or its digest is another's")]
    BadDecapsulationKey,
}

/// Why a text is not a file of test vectors for an algorithm.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VectorFileError {
    #[error("it holds no known answer")]
    Empty,
    #[error("line {line} is not NAME = VALUE")]
    NotAField { line: usize },
    #[error("line {line}: '{name}' is none of Count, Key, Nonce, AD, PT, CT, Len, Msg and MD")]
    UnknownField { line: usize, name: String },
    #[error("line {line} does not hold two hexadecimal digits for each byte")]
    NotHexadecimal { line: usize },
    #[error("the answer at line {line} has no {field}")]
    MissingField { line: usize, field: &'static str },
    #[error("the answer at line {line} does not have a seed of 48 bytes")]
    SeedLength { line: usize },
    #[error("line {line} does not give the message's length as a number of bits")]
    NotALength { line: usize },
    #[error("line {line} gives a length of {bits} bits, but its message has {}", 8 * bytes)]
    MisstatedLength { line: usize, bits: usize, bytes: usize },
    #[error(
        "each of its messages ends in a partial byte, and guests take whole bytes; use the \
         byte-oriented file"
    )]
    OnlyPartialBytes,
    #[error(
        "the answer at line {line} has a {field} of {found} bytes, where the guest has {wanted}"
    )]
    WrongLength { line: usize, field: &'static str, found: usize, wanted: usize },
}
