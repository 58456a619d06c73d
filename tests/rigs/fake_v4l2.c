/* A USB camera for LD_PRELOAD: it answers the V4L2 ioctls on the file that FAKE_CAMERA names, as uvcvideo does.
 *
 * FAKE_CAMERA_MODES   "YUYV:640x480 MJPG:1280x720 ..."
 * FAKE_CAMERA_SCRIPT  a letter for each frame, the last repeating: good, short, flagged, unplugged, or hang
 * FAKE_CAMERA_BUSY    if set, another program holds it
 *
 * The file backs the buffers, so a read after munmap faults. The file's name with ".N" added holds frame N, in turn.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { BUFFERS = 8, BUFFER_BYTES = 4 << 20 };

static struct v4l2_pix_format format;
static struct v4l2_fract period = {1, 30};
static int queue[BUFFERS], head, queued;
static unsigned frames, picture;
static double due;

static int fail(int code) {
    errno = code;
    return -1;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static int is_camera(int fd) {
    struct stat opened, named;
    const char *path = getenv("FAKE_CAMERA");
    return path && !fstat(fd, &opened) && !stat(path, &named) && opened.st_ino == named.st_ino &&
           opened.st_dev == named.st_dev;
}

/* The size at `index` among those of one pixel format. */
static int find_mode(unsigned fourcc, unsigned index, unsigned *width, unsigned *height) {
    char name[5];
    int used;
    for (const char *modes = getenv("FAKE_CAMERA_MODES"); sscanf(modes, " %4s:%ux%u%n", name, width, height, &used) == 3;
         modes += used)
        if (!memcmp(name, &fourcc, 4) && !index--) return 1;
    return 0;
}

/* A driver refuses no format: it answers with one that it has. */
static int set_format(struct v4l2_pix_format *asked) {
    unsigned width, height;
    if (getenv("FAKE_CAMERA_BUSY")) return fail(EBUSY);
    if (!find_mode(asked->pixelformat, 0, &width, &height)) memcpy(&asked->pixelformat, getenv("FAKE_CAMERA_MODES"), 4);
    for (unsigned index = 0; find_mode(asked->pixelformat, index, &width, &height); index++)
        if (!index || (width == asked->width && height == asked->height)) format.width = width, format.height = height;
    format.pixelformat = asked->pixelformat, format.field = V4L2_FIELD_NONE;
    *asked = format;
    return 0;
}

static unsigned fill(int fd, unsigned index) {
    static char bytes[BUFFER_BYTES];
    char path[4096];
    snprintf(path, sizeof path, "%s.%u", getenv("FAKE_CAMERA"), picture++);
    FILE *file = fopen(path, "rb");
    if (!file) return picture = 0, fill(fd, index);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return pwrite(fd, bytes, size, (off_t)index * BUFFER_BYTES);
}

static int dequeue(int fd, struct v4l2_buffer *buffer) {
    const char *script = getenv("FAKE_CAMERA_SCRIPT");
    char fate = script[frames < strlen(script) ? frames : strlen(script) - 1];
    if (fate == 'u') return fail(ENODEV);
    while (fate == 'h' || !queued || now() < due) {
        if (fcntl(fd, F_GETFL) & O_NONBLOCK) return fail(EAGAIN);
        usleep(1000);
    }
    buffer->index = queue[head], head = (head + 1) % BUFFERS, queued--, frames++;
    buffer->bytesused = fill(fd, buffer->index) / (fate == 's' ? 100 : 1);
    buffer->flags = fate == 'f' ? V4L2_BUF_FLAG_ERROR : 0;
    buffer->timestamp = (struct timeval){due, (due - (long)due) * 1e6};
    due += (double)period.numerator / period.denominator;
    return 0;
}

static int answer(int fd, unsigned request, void *argument) {
    struct v4l2_buffer *buffer = argument;
    struct v4l2_frmsizeenum *size = argument;
    struct v4l2_captureparm *rate = &((struct v4l2_streamparm *)argument)->parm.capture;
    switch (request) {
    case VIDIOC_QUERYCAP:
        *(struct v4l2_capability *)argument =
            (struct v4l2_capability){.capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING};
        return 0;
    case VIDIOC_G_INPUT:
        return *(int *)argument = 0;
    case VIDIOC_ENUM_FRAMESIZES:
        size->type = V4L2_FRMSIZE_TYPE_DISCRETE;
        return find_mode(size->pixel_format, size->index, &size->discrete.width, &size->discrete.height) ? 0 : fail(EINVAL);
    case VIDIOC_S_FMT:
        return set_format(&((struct v4l2_format *)argument)->fmt.pix);
    case VIDIOC_S_PARM:
        period = rate->timeperframe;
        return 0;
    case VIDIOC_G_PARM:
        rate->capability = V4L2_CAP_TIMEPERFRAME, rate->timeperframe = period;
        return 0;
    case VIDIOC_REQBUFS:
        ((struct v4l2_requestbuffers *)argument)->count = BUFFERS, head = queued = 0;
        return ftruncate(fd, BUFFERS * BUFFER_BYTES);
    case VIDIOC_QUERYBUF:
        buffer->length = BUFFER_BYTES, buffer->m.offset = buffer->index * BUFFER_BYTES;
        return 0;
    case VIDIOC_QBUF:
        queue[(head + queued++) % BUFFERS] = buffer->index;
        return 0;
    case VIDIOC_DQBUF:
        return dequeue(fd, buffer);
    case VIDIOC_STREAMON:
        due = now(), frames = 0;
        return 0;
    case VIDIOC_ENUMINPUT:
    case VIDIOC_STREAMOFF:
        return 0;
    default:
        return fail(ENOTTY);
    }
}

int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (_IOC_TYPE(request) == 'V' && is_camera(fd)) return answer(fd, request, argument);
    return ((int (*)(int, unsigned long, void *))dlsym(RTLD_NEXT, "ioctl"))(fd, request, argument);
}
