//! Draws temperatures on a canvas.

use js_sys::Uint8ClampedArray;
use rayon::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{ImageData, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

/// Red, green, blue and opacity.
type Pixel = [u8; 4];

/// From black through red and yellow to white.
pub fn colours(cells: &[f32]) -> Vec<Pixel> {
    let channel = |cell: f32, from: f32| ((3.0 * cell - from) * 255.0) as u8;
    cells
        .par_iter()
        .map(|&cell| [channel(cell, 0.0), channel(cell, 1.0), channel(cell, 2.0), u8::MAX])
        .collect()
}

pub struct Picture {
    context: OffscreenCanvasRenderingContext2d,
    side: u32,
    pub pixels: Vec<Pixel>,
}

impl Picture {
    pub fn new(canvas: &OffscreenCanvas, side: usize) -> Result<Self, JsValue> {
        canvas.set_width(side as u32);
        canvas.set_height(side as u32);
        let context =
            canvas.get_context("2d")?.ok_or("the canvas has another kind of context")?.dyn_into()?;
        Ok(Self { context, side: side as u32, pixels: vec![Pixel::default(); side * side] })
    }

    pub fn show(&self) -> Result<(), JsValue> {
        // A copy, since an ImageData cannot lie in shared memory.
        let bytes = Uint8ClampedArray::from(self.pixels.as_flattened());
        self.context.put_image_data(&ImageData::new_with_js_u8_clamped_array(&bytes, self.side)?, 0.0, 0.0)
    }
}
