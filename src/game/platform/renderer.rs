//! Selects the desktop's graphics adapter. Bevy's own selection passes no display handle to wgpu,
//! and OpenGL cannot present to a window on Linux without one.

use bevy::prelude::*;
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderDevice, RenderInstance, RenderQueue,
};
use bevy::render::settings::{RenderCreation, WgpuSettings, WgpuSettingsPriority};
use bevy::tasks::block_on;
use bevy::winit::DisplayHandleWrapper;
use wgpu::{Adapter, Backends, DeviceType, Instance};

#[derive(Debug, thiserror::Error)]
pub(super) enum RendererError {
    #[error("no graphics adapter supports Vulkan, Metal, Direct3D 12 or OpenGL; install a driver")]
    NoAdapter,
    #[error("cannot open the graphics device: {0}")]
    Device(#[from] wgpu::RequestDeviceError),
}

pub(super) fn create_renderer(
    display: &DisplayHandleWrapper,
) -> Result<RenderCreation, RendererError> {
    let settings = WgpuSettings::default();
    let (instance, adapter) = select_adapter(&settings, display).ok_or(RendererError::NoAdapter)?;
    // `WGPU_SETTINGS_PRIO=webgl2` applies the limits that every browser guarantees.
    let is_limited = matches!(settings.priority, WgpuSettingsPriority::WebGL2);
    let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: adapter.features() & settings.features,
        required_limits: if is_limited { settings.limits.clone() } else { adapter.limits() },
        ..default()
    }))?;
    Ok(RenderCreation::manual(
        RenderDevice::from(device),
        RenderQueue::new(queue),
        RenderAdapterInfo::new(adapter.get_info()),
        RenderAdapter::new(adapter),
        RenderInstance::new(instance),
    ))
}

/// Prefers hardware to software, then the platform's primary backend to OpenGL.
fn select_adapter(
    settings: &WgpuSettings,
    display: &DisplayHandleWrapper,
) -> Option<(Instance, Adapter)> {
    let mut software_adapter = None;
    for backends in [Backends::PRIMARY, Backends::GL] {
        let mut descriptor =
            wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.0.clone()));
        // `settings.backends` is `WGPU_BACKEND`, if that is set.
        descriptor.backends = backends & settings.backends.unwrap_or_default();
        descriptor.flags = settings.instance_flags;
        let instance = Instance::new(descriptor);
        let options = wgpu::RequestAdapterOptions {
            power_preference: settings.power_preference,
            ..default()
        };
        let Ok(adapter) = block_on(instance.request_adapter(&options)) else { continue };
        if adapter.get_info().device_type != DeviceType::Cpu {
            return Some((instance, adapter));
        }
        software_adapter.get_or_insert((instance, adapter));
    }
    software_adapter
}
