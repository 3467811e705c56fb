/* Read before each of SDL's files in a cross-build: its stock settings, less all that Carom does
 * not use. */
#define SDL_dynapi_h_
#define SDL_DYNAMIC_API 0

#define SDL_AUDIO_DISABLED 1
#define SDL_HAPTIC_DISABLED 1
#define SDL_HIDAPI_DISABLED 1
#define SDL_JOYSTICK_DISABLED 1
#define SDL_SENSOR_DISABLED 1
#define SDL_LEAN_AND_MEAN 1

#include <SDL_config.h>

#undef HAVE_IMMINTRIN_H
#undef HAVE_MMDEVICEAPI_H
#undef SDL_JOYSTICK_RAWINPUT
#undef SDL_VIDEO_OPENGL
#undef SDL_VIDEO_OPENGL_EGL
#undef SDL_VIDEO_OPENGL_ES2
#undef SDL_VIDEO_OPENGL_WGL
#undef SDL_VIDEO_RENDER_D3D
#undef SDL_VIDEO_RENDER_D3D11
#undef SDL_VIDEO_RENDER_D3D12
#undef SDL_VIDEO_RENDER_OGL
#undef SDL_VIDEO_RENDER_OGL_ES2
#undef SDL_VIDEO_VULKAN
