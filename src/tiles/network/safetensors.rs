//! Our own format, which is safetensors with metadata. docs/networks.md has every field.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use serde_json::{Value, json};

use super::error::{NetworkError, NetworkError::NotANetwork, Result};
use super::public::{Network, numbered, numbers};
use crate::tiles::boards::{SpawnOdds, Tuple};

const FORMAT: &str = "slideroll-network";
const VERSION: &str = "1";
const METADATA: &str = "__metadata__";
/// The most tuples need a twentieth of this.
const MOST_HEADER_BYTES: u64 = 1 << 20;
const LENGTH_BYTES: u64 = size_of::<u64>() as u64;
const WEIGHT_BYTES: u64 = size_of::<f32>() as u64;

/// What a file of either format holds.
pub(super) struct Contents {
    pub(super) shape: (usize, usize),
    pub(super) odds: SpawnOdds,
    pub(super) tuples: Vec<Tuple>,
    /// For each tuple: where its weights start in the file, which has them all.
    pub(super) offsets: Vec<u64>,
}

fn name(index: usize) -> String {
    format!("tuple.{index}")
}

/// Writes all that comes before the first weight.
pub(super) fn write_header(network: &Network, out: &mut dyn Write) -> io::Result<()> {
    let (tuples, mut end) = (network.tuples(), 0);
    let cells: Vec<_> = tuples.iter().map(|tuple| numbers(tuple, network.columns())).collect();
    // The format allows only text here. Sorted maps make the bytes the same with any features of serde_json.
    let metadata = BTreeMap::from([
        ("bits", json!(tuples.iter().map(Tuple::bits).collect::<Vec<_>>()).to_string()),
        ("format", FORMAT.into()),
        ("odds", json!(network.odds().tiles().collect::<Vec<_>>()).to_string()),
        ("shape", json!(network.shape).to_string()),
        ("tuples", json!(cells).to_string()),
        ("version", VERSION.into()),
    ]);
    let mut header = BTreeMap::from([(METADATA.to_owned(), json!(metadata))]);
    for (index, count) in tuples.iter().map(|tuple| tuple.index_count() as u64).enumerate() {
        header.insert(name(index), json!({"data_offsets": [end, end + WEIGHT_BYTES * count], "dtype": "F32", "shape": [count]}));
        end += WEIGHT_BYTES * count;
    }
    let mut text = json!(header).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(LENGTH_BYTES as usize), b' ');
    out.write_all(&(text.len() as u64).to_le_bytes())?;
    out.write_all(&text)
}

pub(super) fn read_header(file: &mut impl Read, size: u64) -> Result<Contents> {
    const NO_SAFETENSORS: NetworkError =
        NotANetwork("it is no safetensors file, and its name does not end in .w");
    let mut length = [0; LENGTH_BYTES as usize];
    file.read_exact(&mut length)?;
    let length = Some(u64::from_le_bytes(length)).filter(|&length| length <= MOST_HEADER_BYTES);
    let mut text = vec![0; length.ok_or(NO_SAFETENSORS)? as usize];
    file.read_exact(&mut text)?;
    let header: BTreeMap<String, Value> =
        serde_json::from_slice(&text).map_err(|_| NO_SAFETENSORS)?;

    let metadata = header.get(METADATA).filter(|metadata| metadata["format"] == FORMAT);
    let metadata = metadata.ok_or(NotANetwork("it lacks slideroll's metadata"))?;
    if metadata["version"] != VERSION {
        return Err(NetworkError::Unsupported(
            "this network has a format that needs a later slideroll",
        ));
    }
    let mut contents = parse_metadata(metadata).ok_or(NotANetwork("its metadata make no sense"))?;

    let (first, mut spans) = (LENGTH_BYTES + text.len() as u64, Vec::new());
    for (index, count) in contents.tuples.iter().map(|tuple| tuple.index_count() as u64).enumerate()
    {
        let array = header
            .get(&name(index))
            .filter(|array| array["dtype"] == "F32" && array["shape"] == json!([count]));
        let span = array.and_then(|array| {
            serde_json::from_value::<(u64, u64)>(array["data_offsets"].clone()).ok()
        });
        let span =
            span.filter(|&(start, end)| end.checked_sub(start) == Some(WEIGHT_BYTES * count));
        spans.push(span.ok_or(NotANetwork(
            "a tuple has no flat array of float32 with a weight for each index",
        ))?);
    }
    contents.offsets = spans.iter().map(|span| span.0.saturating_add(first)).collect();
    spans.sort_unstable();
    let end = spans.iter().try_fold(0, |end, span| (span.0 == end).then_some(span.1));
    match end.map(|end| end + first) {
        Some(end) if end == size => Ok(contents),
        Some(end) if end > size => Err(NetworkError::CutShort),
        _ => Err(NotANetwork("the tuples' arrays do not fill the file")),
    }
}

fn parse_metadata(metadata: &Value) -> Option<Contents> {
    let field = |name: &str| metadata[name].as_str();
    let shape: (usize, usize) = serde_json::from_str(field("shape")?).ok()?;
    let cells: Vec<Vec<usize>> = serde_json::from_str(field("tuples")?).ok()?;
    let bits: Vec<u32> = serde_json::from_str(field("bits")?).ok()?;
    let odds: Vec<(u64, f64)> = serde_json::from_str(field("odds")?).ok()?;
    let tuples = cells.iter().zip(&bits).map(|(cells, &bits)| numbered(cells, shape.1, bits));
    let (tuples, odds) = (tuples.collect::<Option<_>>()?, SpawnOdds::from_weights(&odds).ok()?);
    (cells.len() == bits.len()).then_some(Contents { shape, odds, tuples, offsets: Vec::new() })
}
