//! Times the plane's network on one thread, beside ONNX Runtime if `LINELESS_PYTHON` names a Python that has it.
//!
//! Each time is the minimum over many single evaluations. ONNX Runtime's is thread CPU time and ours is elapsed time,
//! so preemption cannot inflate the ratio.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use lineless::internals::bot::lineless::evaluator::planes::InputPlanes;
use lineless::internals::bot::lineless::evaluator::{NetworkEvaluator, WEIGHTS};
use lineless::internals::bot::lineless::reference;
use lineless::internals::bot::network::{Network, SimdLevel};
use lineless::internals::bot::search::Evaluator;
use lineless::internals::bot::symmetry::Symmetry;

const REPEAT_COUNT: usize = 400;

fn measure_microseconds<T>(mut evaluate: impl FnMut() -> T) -> f64 {
    let measure_once = |_| {
        let start_time = Instant::now();
        black_box(evaluate());
        start_time.elapsed().as_secs_f64() * 1e6
    };
    (0..REPEAT_COUNT).map(measure_once).fold(f64::INFINITY, f64::min)
}

/// Returns ONNX Runtime's times for the convolutions alone, in fp32 and in int8.
fn measure_onnx_runtime(size: usize) -> Option<[f64; 2]> {
    let output = Command::new(std::env::var_os("LINELESS_PYTHON")?)
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/training"))
        .args(["time_onnx_runtime.py", "../assets/lineless.weights", &size.to_string(), &REPEAT_COUNT.to_string()])
        .stderr(Stdio::inherit())
        .output()
        .expect("cannot run LINELESS_PYTHON");
    let times: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().flat_map(str::parse).collect();
    Some(times.try_into().expect("time_onnx_runtime.py failed"))
}

pub fn main() {
    for size in reference::SIZES {
        let state = reference::create_state(size);
        let planes = InputPlanes::new(&state.board, state.mover);
        let peer_times = measure_onnx_runtime(size);
        if let Some([fp32, int8]) = peer_times {
            println!("size {size}, ONNX Runtime: fp32 {fp32:.0} µs, int8 {int8:.0} µs");
        }
        for (name, level) in SimdLevel::list_supported() {
            let network = Network::from_bytes_for(WEIGHTS, level);
            let evaluator = network.and_then(NetworkEvaluator::new).expect("the built-in weights are valid");
            let mut rng = fastrand::Rng::with_seed(1);
            let network_time = measure_microseconds(|| evaluator.compute_output(&planes, [Symmetry::draw(&mut rng)]));
            let evaluation_time = measure_microseconds(|| evaluator.evaluate(&state, &mut rng));
            for (part, time) in [("network", network_time), ("with inputs and candidates", evaluation_time)] {
                let ratios = peer_times.map_or_else(String::new, |[fp32, int8]| {
                    format!(", {:.1} times as fast as fp32, {:.1} times as fast as int8", fp32 / time, int8 / time)
                });
                println!("size {size}, {name}, {part}: {time:.0} µs{ratios}");
            }
        }
    }
}
