/* library.h: the functions of ICU, which is loaded when the first of them is needed. With the C++
 * runtime that it brings, linking it would double the time and memory of a short run. */
#pragma once
#include <unicode/uidna.h>
#include <vitro.h>

/* International host names need only these, which every ICU has. */
#define IDNA_FUNCTIONS(X) X(u_errorName) X(uidna_close) X(uidna_nameToASCII_UTF8) X(uidna_openUTS46)

#if VITRO_INTL
#include <unicode/ubrk.h>
#include <unicode/ucal.h>
#include <unicode/ucol.h>
#include <unicode/ucurr.h>
#include <unicode/udat.h>
#include <unicode/udateintervalformat.h>
#include <unicode/udatpg.h>
#include <unicode/uldnames.h>
#include <unicode/ulistformatter.h>
#include <unicode/unumberformatter.h>
#include <unicode/unumberrangeformatter.h>
#include <unicode/unumsys.h>
#include <unicode/upluralrules.h>
#include <unicode/ureldatefmt.h>
#include <unicode/ures.h>
#include <unicode/uset.h>
#include <unicode/ustring.h>
#include <unicode/utext.h>

/* clang-format off */
#define ICU_FUNCTIONS(X) \
    IDNA_FUNCTIONS(X) X(u_strToLower) X(u_strToUpper) \
    X(ubrk_close) X(ubrk_following) X(ubrk_getRuleStatus) X(ubrk_next) X(ubrk_open) \
    X(ubrk_previous) X(ubrk_setUText) \
    X(ucal_clone) X(ucal_close) X(ucal_get) X(ucal_getAttribute) X(ucal_getDayOfWeekType) \
    X(ucal_getHostTimeZone) X(ucal_getKeywordValuesForLocale) X(ucal_open) \
    X(ucal_openTimeZoneIDEnumeration) X(ucal_openTimeZones) X(ucal_setGregorianChange) \
    X(ucal_setMillis) X(ucal_setTimeZone) \
    X(ucfpos_close) X(ucfpos_getCategory) X(ucfpos_getField) X(ucfpos_getIndexes) X(ucfpos_open) \
    X(ucol_close) X(ucol_getAttribute) X(ucol_getContractionsAndExpansions) \
    X(ucol_getKeywordValues) X(ucol_getKeywordValuesForLocale) X(ucol_open) X(ucol_setAttribute) \
    X(ucol_strcoll) \
    X(ucurr_getDefaultFractionDigits) X(ucurr_getName) X(ucurr_openISOCurrencies) \
    X(udat_close) X(udat_formatCalendar) X(udat_formatCalendarForFields) X(udat_open) \
    X(udat_toPattern) \
    X(udatpg_close) X(udatpg_getBestPatternWithOptions) X(udatpg_getFieldDisplayName) \
    X(udatpg_getSkeleton) X(udatpg_open) \
    X(udtitvfmt_close) X(udtitvfmt_closeResult) X(udtitvfmt_formatCalendarToResult) \
    X(udtitvfmt_open) X(udtitvfmt_openResult) X(udtitvfmt_resultAsValue) \
    X(uenum_close) X(uenum_next) \
    X(ufieldpositer_close) X(ufieldpositer_next) X(ufieldpositer_open) \
    X(ufmtval_getString) X(ufmtval_nextPosition) \
    X(uldn_close) X(uldn_keyValueDisplayName) X(uldn_localeDisplayName) X(uldn_openForContext) \
    X(uldn_regionDisplayName) X(uldn_scriptDisplayName) \
    X(ulistfmt_close) X(ulistfmt_closeResult) X(ulistfmt_formatStringsToResult) \
    X(ulistfmt_openForType) X(ulistfmt_openResult) X(ulistfmt_resultAsValue) \
    X(uloc_addLikelySubtags) X(uloc_forLanguageTag) X(uloc_getBaseName) X(uloc_getDefault) \
    X(uloc_isRightToLeft) X(uloc_minimizeSubtags) X(uloc_openAvailableByType) \
    X(uloc_toLanguageTag) X(uloc_toLegacyType) X(uloc_toUnicodeLocaleType) \
    X(unum_open) X(unum_setAttribute) \
    X(unumf_close) X(unumf_closeResult) X(unumf_formatDecimal) X(unumf_formatDouble) \
    X(unumf_openForSkeletonAndLocale) X(unumf_openResult) \
    X(unumf_resultAsValue) \
    X(unumrf_close) X(unumrf_closeResult) X(unumrf_formatDecimalRange) \
    X(unumrf_formatDoubleRange) X(unumrf_openForSkeletonWithCollapseAndIdentityFallback) \
    X(unumrf_openResult) X(unumrf_resultAsValue) X(unumrf_resultGetIdentityResult) \
    X(unumsys_close) X(unumsys_getName) X(unumsys_isAlgorithmic) X(unumsys_open) \
    X(unumsys_openAvailableNames) X(unumsys_openByName) \
    X(uplrules_close) X(uplrules_getKeywords) X(uplrules_openForType) X(uplrules_selectForRange) \
    X(uplrules_selectFormatted) \
    X(ureldatefmt_close) X(ureldatefmt_closeResult) X(ureldatefmt_formatNumericToResult) \
    X(ureldatefmt_formatToResult) X(ureldatefmt_open) X(ureldatefmt_openResult) \
    X(ureldatefmt_resultAsValue) \
    X(ures_close) X(ures_getByKey) X(ures_getSize) X(ures_getString) X(ures_getStringByIndex) \
    X(ures_getType) X(ures_open) X(ures_openDirect) \
    X(uset_close) X(uset_getItem) X(uset_getItemCount) X(uset_openEmpty) \
    X(utext_close) X(utext_openUChars) X(utext_setup)
/* clang-format on */
#else
#define ICU_FUNCTIONS IDNA_FUNCTIONS
#endif

/* ICU's headers add its version to each name, members' names included. */
typedef struct IcuFunctions {
#define X(name) __typeof__(name) *name;
    ICU_FUNCTIONS(X)
#undef X
} IcuFunctions;

/* Written once, by the first icu_load of any thread. */
extern IcuFunctions icu;

/* False, with an exception that says why, if the library is not there. */
bool icu_load(VitroVm *vm);
