"""Bringing the studies of earlier releases up to date. Each is changed once."""

from typing import Any

from optuna.storages import BaseStorage


def migrate(storage: BaseStorage) -> None:
    """Give each stored round on fresh seeds the verdict that its release showed."""
    for study in storage.get_all_studies():
        validation = study.user_attrs.get("validation")
        if validation and "verdict" not in validation["final"]:
            rounds = validation["final"], validation.get("at_large"), *validation["heat"]
            for each in filter(None, rounds):
                each["verdict"] = _verdict(each)
            number = storage.get_study_id_from_name(study.study_name)
            storage.set_study_user_attr(number, "validation", validation)


def _verdict(result: dict[str, Any]) -> str:
    low, high = result["interval"]
    return (
        "failed"
        if result["failed"]
        else "better"
        if low > 0
        else "worse"
        if high < 0
        else "unclear"
    )
