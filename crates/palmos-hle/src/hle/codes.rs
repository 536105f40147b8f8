//! Palm OS's error codes.

/// An `Err` other than success.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub(crate) enum Code {
    MemChunkLocked = 0x0101,
    MemNotEnoughSpace = 0x0102,
    MemInvalidParam = 0x0103,
    DmMemError = 0x0201,
    DmIndexOutOfRange = 0x0202,
    DmInvalidParam = 0x0203,
    DmReadOnly = 0x0204,
    DmDatabaseOpen = 0x0205,
    DmCantFind = 0x0207,
    DmRecordDeleted = 0x020A,
    DmNotRecordDb = 0x020C,
    DmNotResourceDb = 0x020D,
    DmRecordBusy = 0x020F,
    DmResourceNotFound = 0x0210,
    DmNotValidRecord = 0x0213,
    DmWriteOutOfBounds = 0x0214,
    DmAlreadyOpenForWrites = 0x0216,
    DmAlreadyExists = 0x0219,
    DmInvalidDatabaseName = 0x021A,
    DmDatabaseProtected = 0x021B,
    DmDatabaseNotProtected = 0x021C,
    SysParamErr = 0x0502,
    SysNoFreeRam = 0x0504,
    SysNoFreeLibSlots = 0x0509,
    SysLibNotFound = 0x050A,
    FlpOutOfRange = 0x0681,
    FtrNoSuchFeature = 0x0C02,
}
