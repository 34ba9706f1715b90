// Stands in for the helpers of NVIDIA's samples and of the old SDK, where they are not installed.
// Their error checks stand round most uploads and launches.
#pragma once
#pragma clang system_header

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define checkCudaErrors(call) ((call) ? exit(EXIT_FAILURE) : (void)0)
#define cutilSafeCall(call) checkCudaErrors(call)
#define cutilSafeCallNoSync(call) checkCudaErrors(call)
#define CUDA_SAFE_CALL(call) checkCudaErrors(call);
#define CUDA_SAFE_CALL_NO_SYNC(call) checkCudaErrors(call);
#define getLastCudaError(message) checkCudaErrors(cudaGetLastError())
#define cutilCheckMsg(message) getLastCudaError(message)
#define CUT_CHECK_ERROR(message) getLastCudaError(message);
#define CUT_SAFE_CALL(call) (void)(call);
#define cutilCheckError(call) (void)(call)

#define EXIT_WAIVED 2
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif

int findCudaDevice(int, const char **);
int gpuGetMaxGflopsDeviceId(void);
int cutGetMaxGflopsDeviceId(void);

typedef struct StopWatchInterface StopWatchInterface;
int sdkCreateTimer(StopWatchInterface **);
int sdkDeleteTimer(StopWatchInterface **);
int sdkStartTimer(StopWatchInterface **);
int sdkStopTimer(StopWatchInterface **);
int sdkResetTimer(StopWatchInterface **);
float sdkGetTimerValue(StopWatchInterface **);
float sdkGetAverageTimerValue(StopWatchInterface **);
