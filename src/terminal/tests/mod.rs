//! Tests of the terminal's screens and pages, rendered into a buffer.

mod fixture;
mod pages;
mod screens;
