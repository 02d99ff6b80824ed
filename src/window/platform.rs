//! Wraps the unsafe calls to macroquad's graphics context and to the platform's audio API.

#![allow(unsafe_code)]

use macroquad::math::Rect;
use macroquad::miniquad::{RawId, RenderingBackend};
use macroquad::texture::Texture2D;
use macroquad::window::get_internal_gl;

/// Flushes macroquad's batched draw calls, then passes its backend to `operation`, which must not call macroquad.
pub fn with_graphics<T>(operation: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: macroquad checks the thread, and nothing else uses the context while it is borrowed.
    let mut internal = unsafe { get_internal_gl() };
    internal.flush();
    operation(internal.quad_context)
}

/// Calls `draw` with macroquad's output clipped to the given rectangle, in pixels of the render target.
pub fn with_scissor(Rect { x, y, w, h }: Rect, draw: impl FnOnce()) {
    // SAFETY: macroquad checks the thread, and the borrow of the context ends before any other call.
    let set_scissor = |clip| unsafe { get_internal_gl() }.quad_gl.scissor(clip);
    set_scissor(Some((x as i32, y as i32, w as i32, h as i32)));
    draw();
    set_scissor(None);
}

/// Returns the ID by which egui can draw `texture`.
pub fn to_egui_texture(texture: &Texture2D) -> egui::TextureId {
    let id = texture.raw_miniquad_id();
    // SAFETY: the OpenGL name is only read. If the texture is deleted first, OpenGL draws black.
    match with_graphics(|graphics| unsafe { graphics.texture_raw_id(id) }) {
        RawId::OpenGl(name) => egui::TextureId::User(name.into()),
        #[cfg(target_vendor = "apple")]
        RawId::Metal(_) => egui::TextureId::default(),
    }
}

/// Plays mono `samples` at `sample_rate` hertz, and blocks until they end. Returns `None` without ALSA or a device.
///
/// ALSA is loaded at run time, so it is not a build dependency.
#[cfg(all(unix, not(target_os = "macos")))]
pub fn play_samples(samples: &[i16], sample_rate: u32) -> Option<()> {
    use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
    use std::sync::LazyLock;

    type PcmHandle = *mut c_void;
    type ErrorHandler = unsafe extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, ...);
    type PcmOpenFn = unsafe extern "C" fn(*mut PcmHandle, *const c_char, c_int, c_int) -> c_int;
    type PcmSetParamsFn = unsafe extern "C" fn(PcmHandle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
    type PcmWriteFn = unsafe extern "C" fn(PcmHandle, *const i16, c_ulong) -> c_long;
    type PcmFinishFn = unsafe extern "C" fn(PcmHandle) -> c_int;
    const SIGNED_16_BITS: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
    const INTERLEAVED: c_int = 3;
    const LATENCY_MICROSECONDS: c_uint = 40_000;
    unsafe extern "C" fn ignore_error(
        _: *const c_char,
        _: c_int,
        _: *const c_char,
        _: c_int,
        _: *const c_char,
        _: ...
    ) {
    }
    // SAFETY: loading ALSA runs nothing but its own initialisers.
    static ALSA: LazyLock<Option<libloading::Library>> =
        LazyLock::new(|| unsafe { libloading::Library::new("libasound.so.2") }.ok());

    let alsa = ALSA.as_ref()?;
    // SAFETY: the signatures are those of <alsa/pcm.h>, and the device is used only between opening and closing.
    unsafe {
        alsa.get::<unsafe extern "C" fn(ErrorHandler) -> c_int>(c"snd_lib_error_set_handler").ok()?(ignore_error);
        let open = alsa.get::<PcmOpenFn>(c"snd_pcm_open").ok()?;
        let close = alsa.get::<PcmFinishFn>(c"snd_pcm_close").ok()?;
        let configure = alsa.get::<PcmSetParamsFn>(c"snd_pcm_set_params").ok()?;
        let write = alsa.get::<PcmWriteFn>(c"snd_pcm_writei").ok()?;
        let drain = alsa.get::<PcmFinishFn>(c"snd_pcm_drain").ok()?;
        let mut device = std::ptr::null_mut();
        (open(&mut device, c"default".as_ptr(), 0, 0) >= 0).then_some(())?;
        if configure(device, SIGNED_16_BITS, INTERLEAVED, 1, sample_rate, 1, LATENCY_MICROSECONDS) >= 0 {
            write(device, samples.as_ptr(), samples.len() as c_ulong);
            drain(device);
        }
        close(device);
    }
    Some(())
}

#[cfg(windows)]
pub fn play_samples(samples: &[i16], rate: u32) -> Option<()> {
    type PlaySoundFn = unsafe extern "system" fn(*const u8, *const std::ffi::c_void, u32) -> i32;
    const SND_MEMORY: u32 = 0x4;
    const SND_NODEFAULT: u32 = 0x2;
    let wave = encode_wav(samples, rate);
    // SAFETY: the signature is that of <playsoundapi.h>, and the call returns only when the sound has ended.
    unsafe {
        let library = libloading::Library::new("winmm.dll").ok()?;
        let play_sound = library.get::<PlaySoundFn>(c"PlaySoundA").ok()?;
        (play_sound(wave.as_ptr(), std::ptr::null(), SND_MEMORY | SND_NODEFAULT) != 0).then_some(())
    }
}

#[cfg(target_os = "macos")]
pub fn play_samples(samples: &[i16], rate: u32) -> Option<()> {
    let file = tempfile::Builder::new().suffix(".wav").tempfile().ok()?;
    std::fs::write(&file, encode_wav(samples, rate)).ok()?;
    let output = std::process::Command::new("/usr/bin/afplay").arg(file.path()).output().ok()?;
    output.status.success().then_some(())
}

/// Encodes `samples` as a mono 16-bit WAV file with a sample rate of `rate` hertz.
#[cfg(any(windows, target_os = "macos"))]
fn encode_wav(samples: &[i16], rate: u32) -> Vec<u8> {
    let to_tag = |name: &[u8; 4]| u32::from_le_bytes(*name);
    let byte_count = 2 * samples.len() as u32;
    let format = [to_tag(b"fmt "), 16, 1 | 1 << 16, rate, 2 * rate, 2 | 16 << 16];
    let header = [to_tag(b"RIFF"), 36 + byte_count, to_tag(b"WAVE")]
        .into_iter()
        .chain(format)
        .chain([to_tag(b"data"), byte_count]);
    header.flat_map(u32::to_le_bytes).chain(samples.iter().flat_map(|sample| sample.to_le_bytes())).collect()
}
