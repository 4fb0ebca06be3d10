from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LOCKERS_")

    database_url: str
    courier_key: str
    broker_url: str = "redis://queue/0"
    smtp_host: str = "localhost"
    hold_hours: int = 72


settings = Settings()
