"""The steps of `tracking.layers.motion` that every layer takes in every frame."""
from edge_tracker.kernels.body cimport Body
from libc.math cimport M_PI, atan2, exp, fmod, hypot, log, pow, remainder

cdef double VELOCITY_MEMORY_S = 0.45, SPIN_MEMORY_S = 0.5
# The rates, per second, at which a warp relaxes to what is usual. Height's is divided by the variance of the usual.
cdef double HEIGHT_PULL = 0.02, STRETCH_PULL = 4, LEAN_PULL = 0.5, SHEAR_PULL = 3, STEERING = 2
cdef double BUILD_MEMORY = 0.7  # body heights of travel over which a posture that the network saw gives way
cdef double MOSTLY_OUTSIDE = 0.4
cdef double ON_COURSE = 0.04  # body heights from the prediction


def predict(layer, bint rigid, perspective, double dt):
    """Move the layer's body on by `dt`, and return a copy of it."""
    cdef Body body = layer.body
    motion = layer.motion
    cdef double pace = layer.pace, vx = motion.vx, vy = motion.vy, breadth = motion.breadth, lean = motion.lean
    cdef double expected, spread, error
    body.x += vx * dt
    body.y += vy * dt
    body.shear *= exp(-SHEAR_PULL * dt)
    if pace > 0.2:
        motion.breadth = breadth = pow(breadth, exp(-pace * dt / BUILD_MEMORY))
    if rigid:
        body.angle += <double>motion.spin * dt
        if pace > 0.3:
            body.angle += STEERING * dt * remainder(atan2(-vx, vy) - body.angle, M_PI)
    else:
        body.angle = lean + (body.angle - lean) * exp(-LEAN_PULL * dt)
    expected, spread = perspective.at(body.x, body.y + body.height / 2)
    # Far below the picture the plane gives giants, whose feet are further below still.
    if spread < 0.5 and <double>layer.fit.in_view > MOSTLY_OUTSIDE:
        body.height *= exp(min(max(<double>perspective.growth * vy / body.height, -1), 1) * dt)
        error = log(expected * <double>motion.stature / body.height)
        body.height *= exp(error * min(0.5, dt * HEIGHT_PULL / (spread * spread + error * error / 4)))
    body.stretch *= pow(<double>perspective.stretch * breadth / body.stretch, min(STRETCH_PULL * dt, 0.8))
    return body.copy()


def correct(layer, Body predicted, bint rigid, double seconds, double dt):
    """Update the velocities, as far as the layer was seen. A young layer takes the mean of its steps so far."""
    cdef Body body = layer.body
    motion, fit = layer.motion, layer.fit
    cdef double age = seconds - <double>layer.born, own = fit.own, support = fit.support, pace = layer.pace
    cdef double right = body.x - predicted.x, down = body.y - predicted.y, gain, vx, vy, spin
    if motion.since is None:
        motion.since, motion.origin = age, (body.x, body.y)
        motion.path.clear()
        return
    cdef bint clear = own > 0.85 and support > 0.55 and layer.id and age > 0.7
    motion.on_course = clear and hypot(right, down) < ON_COURSE * body.height and pace * dt < 0.2
    gain = max(1 - exp(-dt / VELOCITY_MEMORY_S), dt / max(age - <double>motion.since, dt)) / dt
    gain *= min(1, 2 * own * support + 0.1)
    motion.vx = vx = <double>motion.vx + gain * right
    motion.vy = vy = <double>motion.vy + gain * down
    if rigid:
        spin = motion.spin
        motion.spin = spin + (body.angle - predicted.angle - spin * dt) / SPIN_MEMORY_S
    layer.pace = hypot(vx, vy) / body.height
    if layer.moving:
        motion.heading = turned(atan2(vx, -vy), 0)


cdef inline double turned(double radians, double heading) noexcept:
    return fmod(heading + radians * 180 / M_PI + 360, 360)


cdef inline (double, double) moved(const double* h, double x, double y) noexcept:
    x, y = x - 0.5, y - 0.5
    cdef double depth = h[6] * x + h[7] * y + h[8]
    return (h[0] * x + h[1] * y + h[2]) / depth + 0.5, (h[3] * x + h[4] * y + h[5]) / depth + 0.5


def carry(list layers, const double[:, ::1] warp):
    """Move layers with the ground under a moving camera, so that their velocities stay their own."""
    cdef Body body
    cdef double across, down, vx, vy
    for layer in layers:
        body, motion = layer.body, layer.motion
        across, down = moved(&warp[0, 0], body.x + 1, body.y)
        body.x, body.y = moved(&warp[0, 0], body.x, body.y)
        across, down, vx, vy = across - body.x, down - body.y, motion.vx, motion.vy
        body.height *= hypot(across, down)
        body.angle += atan2(down, across)
        motion.heading = turned(atan2(down, across), motion.heading)
        motion.vx, motion.vy = vx * across - vy * down, vx * down + vy * across
        motion.origin = moved(&warp[0, 0], motion.origin[0], motion.origin[1])
